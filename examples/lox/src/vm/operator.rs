//! Arithmetic, comparison and concatenation.

use super::fault::Fault;
use super::interpreter::{Interpreter, Step};
use crate::object::{Value, Word, are_equal, as_number, is_truthy};

impl<'gc> Interpreter<'_, 'gc> {
    #[inline(always)]
    pub(super) fn add(&mut self, right: Word<'gc>) -> Step {
        let left = self.stack.pop();
        if let (Some(left), Some(right)) = (as_number(left), as_number(right)) {
            self.stack.push(Value::Number(left + right));
            return Ok(());
        }
        let (Value::String(left), Value::String(right)) = (left.get(), right.get()) else {
            return Err(Fault::OperandsNotAddable.into());
        };
        self.name_site();
        self.stack.push(Value::String(self.strings.concat(self.mc, &left, &right)?));
        self.poll()
    }

    /// Replaces the two numbers on top of the stack with the result of `operator`.
    #[inline(always)]
    pub(super) fn binary<T: Into<Value<'gc>>>(&mut self, operator: impl Fn(f64, f64) -> T) -> Step {
        let right = self.stack.pop();
        self.binary_with(right, operator)
    }

    /// Like [`Self::binary`], for a right operand that is not on the stack.
    #[inline(always)]
    pub(super) fn binary_with<T: Into<Value<'gc>>>(
        &mut self,
        right: Word<'gc>,
        operator: impl Fn(f64, f64) -> T,
    ) -> Step {
        let (left, right) = numbers(self.stack.pop(), right)?;
        self.stack.push(operator(left, right).into());
        Ok(())
    }

    #[inline(always)]
    pub(super) fn negate(&mut self) -> Step {
        let number = as_number(self.stack.pop()).ok_or(Fault::OperandNotNumber)?;
        self.stack.push(Value::Number(-number));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn not(&mut self) {
        let truth = is_truthy(self.stack.pop());
        self.stack.push(Value::Bool(!truth));
    }

    #[inline(always)]
    pub(super) fn pop_equal(&mut self) -> bool {
        let right = self.stack.pop();
        are_equal(self.stack.pop(), right)
    }

    #[inline(always)]
    pub(super) fn pop_numbers(&mut self) -> Step<(f64, f64)> {
        let right = self.stack.pop();
        numbers(self.stack.pop(), right)
    }
}

#[inline(always)]
fn numbers(left: Word<'_>, right: Word<'_>) -> Step<(f64, f64)> {
    Ok(as_number(left).zip(as_number(right)).ok_or(Fault::OperandsNotNumbers)?)
}
