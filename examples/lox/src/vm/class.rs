//! Declaring classes, and using the fields and methods of their instances.

use tenure::Gc;

use super::fault::Fault;
use super::interpreter::{Interpreter, Step, Stop};
use crate::bytecode::Symbol;
use crate::object::{BoundMethod, Class, Closure, Instance, Value, Word, is_present};

impl<'gc> Interpreter<'_, 'gc> {
    #[inline(always)]
    pub(super) fn make_class(&mut self) -> Step {
        std::hint::cold_path();
        let Value::String(name) = self.stack.pop().get() else {
            unreachable!("the compiler pushes the class's name");
        };
        self.name_site();
        self.stack.push(Value::Class(Class::new(self.mc, name)?));
        self.poll()
    }

    #[inline(always)]
    pub(super) fn inherit(&mut self) -> Step {
        std::hint::cold_path();
        let (Value::Class(class), Value::Class(superclass)) = (self.stack.pop().get(), self.stack.peek().get()) else {
            return Err(Fault::SuperclassNotClass.into());
        };
        self.name_site();
        class.inherit(self.mc, &superclass)?;
        self.poll()
    }

    #[inline(always)]
    pub(super) fn define_method(&mut self, name: Symbol) -> Step {
        std::hint::cold_path();
        let (Value::Closure(method), Value::Class(class)) = (self.stack.pop().get(), self.stack.peek().get()) else {
            unreachable!("the compiler pushes a class and a closure");
        };
        self.name_site();
        class.define_method(self.mc, name, method)?;
        self.poll()
    }

    #[inline(always)]
    pub(super) fn push_property(&mut self, object: Word<'gc>, name: Symbol) -> Step {
        let Value::Instance(instance) = object.get() else {
            return Err(Fault::PropertyOfNonInstance.into());
        };
        match instance.property(name) {
            (field, _) if is_present(field) => {
                self.stack.push(field);
                Ok(())
            }
            (_, Some(method)) => self.push_bound_method(instance, method),
            (_, None) => Err(Fault::UndefinedProperty(name).into()),
        }
    }

    #[inline(always)]
    pub(super) fn set_property(&mut self, name: Symbol, keep_value: bool) -> Step {
        let value = self.stack.pop();
        let Value::Instance(instance) = self.stack.pop().get() else {
            return Err(Fault::FieldOfNonInstance.into());
        };
        let outcome = if let Some(field) = instance.field(name) {
            field.set(value);
            Ok(())
        } else {
            self.name_site();
            instance.add_field(self.mc, name, value)?;
            self.poll()
        };
        if keep_value {
            self.stack.push(value);
        }
        outcome
    }

    #[inline(always)]
    pub(super) fn invoke(&mut self, name: Symbol, arguments: u8) -> Step {
        let base = self.stack.callee_index(arguments);
        let Value::Instance(instance) = self.stack.slots[base].get() else {
            return Err(Fault::MethodOfNonInstance.into());
        };
        match instance.property(name) {
            (callee, _) if is_present(callee) => {
                std::hint::cold_path();
                self.stack.slots[base] = callee;
                let outcome = self.call(arguments);
                if let Err(Stop::NoRoom(_)) = outcome {
                    // The second try starts from the receiver again.
                    self.stack.slots[base] = Value::Instance(instance).pack();
                }
                outcome
            }
            (_, Some(method)) => self.enter(method, arguments),
            (_, None) => Err(Fault::UndefinedProperty(name).into()),
        }
    }

    #[inline(always)]
    pub(super) fn get_super(&mut self, name: Symbol) -> Step {
        let method = self.pop_super_method(name)?;
        let Value::Instance(this) = self.stack.pop().get() else {
            unreachable!("`this` is always an instance");
        };
        self.push_bound_method(this, method)
    }

    #[inline(always)]
    pub(super) fn invoke_super(&mut self, name: Symbol, arguments: u8) -> Step {
        let method = self.pop_super_method(name)?;
        self.enter(method, arguments)
    }

    #[inline(always)]
    fn pop_super_method(&mut self, name: Symbol) -> Step<Gc<'gc, Closure<'gc>>> {
        let Value::Class(superclass) = self.stack.pop().get() else {
            unreachable!("`Inherit` checked the superclass");
        };
        Ok(superclass.method(name).ok_or(Fault::UndefinedProperty(name))?)
    }

    #[inline(always)]
    fn push_bound_method(&mut self, receiver: Gc<'gc, Instance<'gc>>, method: Gc<'gc, Closure<'gc>>) -> Step {
        std::hint::cold_path();
        self.name_site();
        let bound = self.mc.try_alloc(BoundMethod { receiver, method })?;
        self.stack.push(Value::BoundMethod(bound));
        self.poll()
    }
}
