//! Making closures, calling and returning. A Lox call never recurses on the native stack.

use tenure::{Gc, Mutator, OutOfMemory};

use super::fault::Fault;
use super::interpreter::{Interpreter, Step, Stop};
use super::state::Frame;
use super::upvalues::OpenUpvalues;
use crate::bytecode::Capture;
use crate::object::{Class, Closure, Instance, Native, Value, Word, new_closure};

impl<'gc> Interpreter<'_, 'gc> {
    #[inline(always)]
    pub(super) fn make_closure(&mut self, index: u32) -> Step {
        let Frame { closure, base, .. } = self.frame;
        self.name_site();
        let closure = close_over(self.mc, closure, index, base, self.open_upvalues)?;
        self.stack.push(Value::Closure(closure));
        self.poll()
    }

    /// Calls the value under the arguments. Its slot becomes slot zero of the new frame.
    #[inline(always)]
    pub(super) fn call(&mut self, arguments: u8) -> Step {
        let base = self.stack.callee_index(arguments);
        match self.stack.slots[base].get() {
            Value::Closure(closure) => self.enter(closure, arguments),
            Value::Class(class) => self.construct(class, arguments),
            Value::BoundMethod(bound) => {
                self.stack.slots[base] = Value::Instance(bound.receiver).pack();
                self.enter(bound.method, arguments)
            }
            Value::Native(native) => self.call_native(&native, arguments),
            _ => Err(Fault::NotCallable.into()),
        }
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, closure: Gc<'gc, Closure<'gc>>, arguments: u8) -> Step {
        check_arity(closure.head.arity, arguments)?;
        let frame = Frame { closure, ip: 0, base: self.stack.callee_index(arguments) };
        self.callers.push(self.frame);
        self.switch_to(frame);
        if frame.stack_end() > self.stack.slots.len() {
            // Resuming lengthens the stack, or reports that it has overflowed.
            std::hint::cold_path();
            return Err(Stop::Safepoint);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, result: Word<'gc>) -> Step {
        self.open_upvalues.close_from(self.frame.base, self.stack.slots);
        self.stack.top = self.frame.base;
        self.stack.push(result);
        let Some(caller) = self.callers.pop() else {
            std::hint::cold_path();
            return Err(Stop::Finished);
        };
        self.switch_to(caller);
        Ok(())
    }

    #[inline(always)]
    fn construct(&mut self, class: Gc<'gc, Class<'gc>>, arguments: u8) -> Step {
        let base = self.stack.callee_index(arguments);
        self.name_site();
        self.stack.slots[base] = Value::Instance(Instance::new(self.mc, class)?).pack();
        match class.initializer() {
            Some(initializer) => self.enter(initializer, arguments)?,
            None => check_arity(0, arguments)?,
        }
        self.poll()
    }

    #[inline(always)]
    fn call_native(&mut self, native: &Native, arguments: u8) -> Step {
        check_arity(native.arity, arguments)?;
        let base = self.stack.callee_index(arguments);
        self.name_site();
        let result = (native.function)(self.mc, &self.stack.slots[base + 1..self.stack.top])?;
        self.stack.top = base;
        self.stack.push(result);
        self.poll()
    }
}

#[inline(always)]
fn check_arity(expected: u8, got: u8) -> Step {
    if expected == got { Ok(()) } else { Err(Fault::WrongArity { expected, got }.into()) }
}

/// Makes a closure of a function nested in `parent`, whose frame starts at `base`.
#[inline(never)]
fn close_over<'gc>(
    mc: &'gc Mutator,
    parent: Gc<'gc, Closure<'gc>>,
    index: u32,
    base: usize,
    open_upvalues: &mut OpenUpvalues<'gc>,
) -> Result<Gc<'gc, Closure<'gc>>, OutOfMemory> {
    let function = parent.head.nested[index as usize];
    // A pass of its own, because the iterator that fills an object has no way to fail.
    for &capture in function.captures.iter() {
        if let Capture::Local(slot) = capture {
            open_upvalues.open(mc, base + usize::from(slot))?;
        }
    }
    let upvalues = function.captures.iter().map(|&capture| match capture {
        Capture::Local(slot) => open_upvalues.get(base + usize::from(slot)),
        Capture::Upvalue(index) => parent.tail[usize::from(index)],
    });
    new_closure(mc, function, upvalues)
}
