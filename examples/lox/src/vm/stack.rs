//! The value stack while the interpreter runs.

use crate::object::Word;

/// A slice and an index rather than a `Vec`, so that both stay in registers and a push never
/// grows anything. Each call checks once that there is room for its whole frame.
pub struct Stack<'vm, 'gc> {
    pub slots: &'vm mut [Word<'gc>],
    /// The index of the first free slot. The slots from here on hold stale values.
    pub top: usize,
}

impl<'gc> Stack<'_, 'gc> {
    #[inline(always)]
    pub fn push(&mut self, value: impl Into<Word<'gc>>) {
        self.slots[self.top] = value.into();
        self.top += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Word<'gc> {
        self.top -= 1;
        self.slots[self.top]
    }

    #[inline(always)]
    pub fn discard(&mut self) {
        self.top -= 1;
    }

    #[inline(always)]
    pub fn peek(&self) -> Word<'gc> {
        self.slots[self.top - 1]
    }

    /// The index of the value that lies under a call's arguments.
    #[inline(always)]
    pub fn callee_index(&self, arguments: u8) -> usize {
        self.top - 1 - usize::from(arguments)
    }
}
