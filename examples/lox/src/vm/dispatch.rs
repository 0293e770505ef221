//! The dispatch loop, with the instructions for variables and jumps.

use std::convert::Infallible;

use tenure::Gc;

use super::fault::Fault;
use super::interpreter::{Interpreter, Step, Stop};
use crate::bytecode::{Global, Op};
use crate::object::{Upvalue, UpvalueState, Value, Word, is_present, is_truthy};

impl<'gc> Interpreter<'_, 'gc> {
    /// With `ONCE`, it stops after one instruction.
    #[inline(always)]
    pub(super) fn dispatch<const ONCE: bool>(&mut self) -> Step<Infallible> {
        loop {
            // By reference, so that each arm loads only the operands that it has.
            let op = &self.code[self.frame.ip];
            self.frame.ip += 1;
            match *op {
                Op::Constant(index) => self.stack.push(self.constant(index)),
                Op::Nil => self.stack.push(Value::Nil),
                Op::True => self.stack.push(Value::Bool(true)),
                Op::False => self.stack.push(Value::Bool(false)),
                Op::Pop => self.stack.discard(),

                Op::GetLocal(slot) => self.stack.push(self.local(slot)),
                Op::SetLocal(slot) => *self.local_mut(slot) = self.stack.peek(),
                Op::StoreLocal(slot) => *self.local_mut(slot) = self.stack.pop(),
                Op::GetUpvalue(index) => self.get_upvalue(index),
                Op::SetUpvalue(index) => self.set_upvalue(index),
                Op::CloseUpvalue => {
                    self.stack.discard();
                    self.open_upvalues.close_from(self.stack.top, self.stack.slots);
                }
                Op::DefineGlobal(global) => self.globals[global.index()] = self.stack.pop(),
                Op::GetGlobal(global) => {
                    let value = *self.global_mut(global)?;
                    self.stack.push(value);
                }
                Op::SetGlobal(global) => *self.global_mut(global)? = self.stack.peek(),
                Op::StoreGlobal(global) => *self.global_mut(global)? = self.stack.pop(),

                Op::GetProperty(name) => {
                    let object = self.stack.pop();
                    self.push_property(object, name)?;
                }
                Op::GetLocalProperty(slot, name) => self.push_property(self.local(slot), name)?,
                Op::SetProperty(name) => self.set_property(name, true)?,
                Op::StoreProperty(name) => self.set_property(name, false)?,
                Op::GetSuper(name) => self.get_super(name)?,

                Op::Add => {
                    let right = self.stack.pop();
                    self.add(right)?;
                }
                Op::AddConstant(index) => self.add(self.constant(index))?,
                Op::Subtract => self.binary(|a, b| a - b)?,
                Op::SubtractConstant(index) => self.binary_with(self.constant(index), |a, b| a - b)?,
                Op::Multiply => self.binary(|a, b| a * b)?,
                Op::Divide => self.binary(|a, b| a / b)?,
                Op::Less => self.binary(|a, b| a < b)?,
                Op::LessEqual => self.binary(|a, b| a <= b)?,
                Op::Greater => self.binary(|a, b| a > b)?,
                Op::GreaterEqual => self.binary(|a, b| a >= b)?,
                Op::Equal => {
                    let equal = self.pop_equal();
                    self.stack.push(Value::Bool(equal));
                }
                Op::NotEqual => {
                    let equal = self.pop_equal();
                    self.stack.push(Value::Bool(!equal));
                }
                Op::Negate => self.negate()?,
                Op::Not => self.not(),
                Op::Print => {
                    std::hint::cold_path();
                    let value = self.stack.pop();
                    writeln!(self.output, "{value}").map_err(Stop::Output)?;
                }

                Op::Jump(distance) => self.frame.ip += usize::from(distance),
                Op::JumpBack(distance) => self.frame.ip -= usize::from(distance),
                Op::JumpIfFalse(distance) => {
                    let condition = is_truthy(self.stack.pop());
                    self.jump_unless(condition, distance);
                }
                Op::JumpUnlessEqual(distance) => {
                    let equal = self.pop_equal();
                    self.jump_unless(equal, distance);
                }
                Op::JumpUnlessLess(distance) => {
                    let (left, right) = self.pop_numbers()?;
                    self.jump_unless(left < right, distance);
                }
                Op::JumpUnlessGreater(distance) => {
                    let (left, right) = self.pop_numbers()?;
                    self.jump_unless(left > right, distance);
                }
                Op::And(distance) => self.short_circuit(false, distance),
                Op::Or(distance) => self.short_circuit(true, distance),

                Op::Call(arguments) => self.call(arguments)?,
                Op::Invoke(name, arguments) => self.invoke(name, arguments)?,
                Op::InvokeSuper(name, arguments) => self.invoke_super(name, arguments)?,
                Op::Return => self.leave(self.stack.peek())?,
                Op::ReturnLocal(slot) => self.leave(self.local(slot))?,
                Op::ReturnNil => self.leave(Value::Nil.pack())?,

                Op::Closure(index) => self.make_closure(index)?,
                Op::Class => self.make_class()?,
                Op::Inherit => self.inherit()?,
                Op::Method(name) => self.define_method(name)?,
            }
            if ONCE {
                return Err(Stop::Safepoint);
            }
        }
    }

    #[inline(always)]
    fn constant(&self, index: u8) -> Word<'gc> {
        self.frame.closure.head.constants[usize::from(index)]
    }

    #[inline(always)]
    fn local(&self, slot: u8) -> Word<'gc> {
        self.stack.slots[self.frame.base + usize::from(slot)]
    }

    #[inline(always)]
    fn local_mut(&mut self, slot: u8) -> &mut Word<'gc> {
        &mut self.stack.slots[self.frame.base + usize::from(slot)]
    }

    #[inline(always)]
    fn global_mut(&mut self, global: Global) -> Step<&mut Word<'gc>> {
        let word = &mut self.globals[global.index()];
        if is_present(*word) { Ok(word) } else { Err(Fault::UndefinedVariable(global).into()) }
    }

    #[inline(always)]
    fn upvalue(&self, index: u8) -> Gc<'gc, Upvalue<'gc>> {
        self.frame.closure.tail[usize::from(index)]
    }

    #[inline(always)]
    fn get_upvalue(&mut self, index: u8) {
        self.stack.push(match self.upvalue(index).get() {
            UpvalueState::Open(slot) => self.stack.slots[slot],
            UpvalueState::Closed(value) => value,
        });
    }

    #[inline(always)]
    fn set_upvalue(&mut self, index: u8) {
        let (upvalue, value) = (self.upvalue(index), self.stack.peek());
        match upvalue.get() {
            UpvalueState::Open(slot) => self.stack.slots[slot] = value,
            UpvalueState::Closed(_) => upvalue.set(UpvalueState::Closed(value)),
        }
    }

    #[inline(always)]
    fn jump_unless(&mut self, condition: bool, distance: u16) {
        if !condition {
            // Forces a branch, which the processor predicts. A conditional move would make the
            // next instruction's fetch wait for the condition.
            std::hint::cold_path();
            self.frame.ip += usize::from(distance);
        }
    }

    /// Skips the right operand if the truth of the left one is `decisive`.
    #[inline(always)]
    fn short_circuit(&mut self, decisive: bool, distance: u16) {
        if is_truthy(self.stack.peek()) == decisive {
            self.frame.ip += usize::from(distance);
        } else {
            self.stack.discard();
        }
    }
}
