//! The collector's locks. The tests compile its protocols against loom's instead.
//!
//! They are std's, without poisoning. parking_lot's allocate when a thread first waits, and share a
//! table of locks that a forked child may find held.
//!
//! On macOS and a few other systems, std's allocate at their first use. So a lock is used once when it is
//! made, and a pause makes none but a [`SpinLock`](super::spin_lock::SpinLock).

use std::{
    hint,
    sync::{self, PoisonError, TryLockError},
    thread,
    time::Duration,
};

pub(crate) use std::sync::{MutexGuard, atomic::AtomicBool};

/// How often a thread looks whether a shared heap's stop has begun or ended before it sleeps. Most
/// stops are shorter than waking up is. More burns processor time in long ones.
const SPINS_BEFORE_SLEEP: usize = 2048;

pub(crate) struct Mutex<T>(sync::Mutex<T>);

impl<T> Mutex<T> {
    #[inline(never)]
    pub(crate) fn new(value: T) -> Self {
        let mutex = Self(sync::Mutex::new(value));
        drop(mutex.lock());
        mutex
    }

    #[inline]
    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        match self.0.try_lock() {
            Ok(guard) => Some(guard),
            Err(TryLockError::Poisoned(error)) => Some(error.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Default> Default for Mutex<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

pub(crate) struct Condvar(sync::Condvar);

impl Default for Condvar {
    fn default() -> Self {
        Self::new()
    }
}

impl Condvar {
    pub(crate) fn new() -> Self {
        let condvar = Self(sync::Condvar::new());
        // Linux's needs no memory, and this would be a system call.
        if cfg!(not(target_os = "linux")) {
            condvar.notify_one();
        }
        condvar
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
