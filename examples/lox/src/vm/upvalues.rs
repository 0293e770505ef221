//! Captured variables that are still on the stack.

use tenure::{Gc, Mutator, OutOfMemory, Trace};

use crate::error::{NoRoom, make_room_for};
use crate::object::{Upvalue, UpvalueState, Word};

/// Each open upvalue with its stack index, in the order of the stack.
#[derive(Trace, Default)]
pub struct OpenUpvalues<'gc>(Vec<(usize, Gc<'gc, Upvalue<'gc>>)>);

impl<'gc> OpenUpvalues<'gc> {
    /// Makes room for one upvalue in each of `slots`.
    pub fn reserve(&mut self, slots: usize) -> Result<(), NoRoom> {
        make_room_for(&mut self.0, slots)
    }

    /// Gives a stack index an upvalue, unless it has one. All closures over one variable share it.
    pub fn open(&mut self, mc: &'gc Mutator, index: usize) -> Result<(), OutOfMemory> {
        if let Err(place) = self.search(index) {
            self.0.insert(place, (index, mc.try_alloc(Upvalue::new(UpvalueState::Open(index)))?));
        }
        Ok(())
    }

    pub fn get(&self, index: usize) -> Gc<'gc, Upvalue<'gc>> {
        self.0[self.search(index).expect("the upvalue was opened")].1
    }

    fn search(&self, index: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&index, |&(index, _)| index)
    }

    /// Moves the captured variables in `stack[first..]` into their upvalues.
    #[inline(always)]
    pub fn close_from(&mut self, first: usize, stack: &[Word<'gc>]) {
        while let Some(&(index, upvalue)) = self.0.last()
            && index >= first
        {
            std::hint::cold_path();
            upvalue.set(UpvalueState::Closed(stack[index]));
            self.0.pop();
        }
    }
}
