//! Process-wide state that starts afresh in a forked child.
//!
//! A child has a copy of its parent's memory and only one of its threads, so a lock that another
//! thread held would stay locked for ever, around data that may be half changed. The child therefore
//! never looks at its parent's value. It tells them apart by the process id, which unlike a fork
//! handler has no moment at which it is not yet installed.

use std::{
    cell::UnsafeCell,
    mem::MaybeUninit,
    process,
    sync::atomic::{AtomicU64, Ordering::*},
    thread,
};

pub(crate) struct PerProcess<T> {
    /// Zero, or an even number that stands for the process whose value this is, plus one once the value is made.
    state: AtomicU64,
    value: UnsafeCell<MaybeUninit<T>>,
}

// SAFETY: one thread of a process makes the value, and the others only share it afterwards.
unsafe impl<T: Send + Sync> Sync for PerProcess<T> {}

impl<T> PerProcess<T> {
    /// It is all zeroes, and so takes no room in the binary.
    pub(crate) const fn new() -> Self {
        Self { state: AtomicU64::new(0), value: UnsafeCell::new(MaybeUninit::uninit()) }
    }

    /// `make` must not panic.
    #[inline(never)]
    pub(crate) fn get_or_init(&self, make: fn() -> T) -> &T {
        let can_fork = cfg!(all(unix, not(target_family = "wasm")));
        let making = if can_fork { u64::from(process::id()) * 2 + 2 } else { 2 };
        loop {
            match self.state.load(Acquire) {
                // SAFETY: this process's value was written before that state was released.
                state if state == making + 1 => return unsafe { (*self.value.get()).assume_init_ref() },
                state if state == making => thread::yield_now(),
                state if self.state.compare_exchange(state, making, Acquire, Relaxed).is_ok() => {
                    // SAFETY: the swap made this the only writer. Whoever borrowed the parent's value was
                    // another thread, as the library never forks, and so does not exist here.
                    unsafe { (*self.value.get()).write(make()) };
                    self.state.store(making + 1, Release);
                }
                _ => {}
            }
        }
    }
}
