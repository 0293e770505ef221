//! The collector's locks. The tests compile its protocols against loom's instead.
//!
//! They are std's, without poisoning. parking_lot's allocate when a thread first waits, and share a
//! table of locks that a forked child may find held.

use std::{
    hint,
    sync::{self, PoisonError},
    thread,
    time::Duration,
};

pub(crate) use std::sync::{MutexGuard, atomic::AtomicBool};

/// How often a thread looks whether a shared heap's stop has begun or ended before it sleeps. Most
/// stops are shorter than waking up is. More burns processor time in long ones.
const SPINS_BEFORE_SLEEP: usize = 2048;

#[derive(Default)]
pub(crate) struct Mutex<T>(sync::Mutex<T>);

impl<T> Mutex<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(sync::Mutex::new(value))
    }

    #[inline]
    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(crate) struct Condvar(sync::Condvar);

impl Condvar {
    pub(crate) const fn new() -> Self {
        Self(sync::Condvar::new())
    }

    pub(crate) fn wait_while<'a, T>(
        &self,
        guard: MutexGuard<'a, T>,
        waits: impl FnMut(&mut T) -> bool,
    ) -> MutexGuard<'a, T> {
        self.0.wait_while(guard, waits).unwrap_or_else(PoisonError::into_inner)
    }

    /// Like `wait_while`, for at most `time`.
    pub(crate) fn wait_while_for<'a, T>(
        &self,
        guard: MutexGuard<'a, T>,
        time: Duration,
        waits: impl FnMut(&mut T) -> bool,
    ) -> MutexGuard<'a, T> {
        self.0.wait_timeout_while(guard, time, waits).unwrap_or_else(PoisonError::into_inner).0
    }

    pub(crate) fn notify_one(&self) {
        self.0.notify_one();
    }

    pub(crate) fn notify_all(&self) {
        self.0.notify_all();
    }
}

/// Spins for a short while, or until `is_done`, before a wait that is usually over sooner than a
/// sleeping thread wakes.
pub(crate) fn spin_briefly(is_done: impl Fn() -> bool) {
    for round in 0..SPINS_BEFORE_SLEEP {
        if is_done() {
            return;
        }
        // The thread that is awaited may need this core.
        if round % 64 == 63 { thread::yield_now() } else { hint::spin_loop() }
    }
}
