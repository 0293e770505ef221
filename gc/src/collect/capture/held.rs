//! Finding the roots and handles that an object holds.
//!
//! `trace` does not come to them, as it skips whatever has no `Gc`. `owned_bytes` comes to all that has a destructor,
//! so each of them reports itself from there.

use crate::platform::Address;
use std::{
    cell::{Cell, RefCell},
    mem::{self, ManuallyDrop},
};

thread_local! {
    // Neither has a destructor, so they work while a thread exits.
    static IS_LISTENING: Cell<bool> = const { Cell::new(false) };
    static SLOTS: RefCell<ManuallyDrop<Vec<Address>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

/// Says that the value being measured has the root in the slot at `slot`.
#[inline]
pub(crate) fn report(slot: Address) {
    if IS_LISTENING.get() {
        SLOTS.with_borrow_mut(|slots| slots.push(slot));
    }
}

/// Runs `measure`, which does not unwind, and returns the slots that it came to as well.
pub(super) fn listen<R>(measure: impl FnOnce() -> R) -> (R, Vec<Address>) {
    IS_LISTENING.set(true);
    let result = measure();
    IS_LISTENING.set(false);
    (result, SLOTS.with_borrow_mut(|slots| mem::take(&mut **slots)))
}
