//! The collector's locks. The tests compile its protocols against loom's instead.
//!
//! They are std's, without poisoning. parking_lot's allocate when a thread first waits, and share a
//! table of locks that a forked child may find held.
//!
//! On macOS and a few other systems, std's allocate at their first use. So a lock is used once when it is
//! made, and a pause makes none but a [`SpinLock`](super::spin_lock::SpinLock).

use super::{clock::Stopwatch, outlined::Outlined};
use std::{
    cell::UnsafeCell,
    hint,
    marker::PhantomData,
    ops::{Deref, DerefMut},
    panic::{RefUnwindSafe, UnwindSafe},
    sync::{self, PoisonError, TryLockError},
    thread,
    time::Duration,
};

pub(crate) use std::sync::atomic::AtomicBool;

/// How often a thread looks whether a shared heap's stop has begun or ended before it sleeps. Most
/// stops are shorter than waking up is. More burns processor time in long ones.
const SPINS_BEFORE_SLEEP: usize = 2048;

const ALLOCATES_AT_FIRST_USE: bool = cfg!(not(target_os = "linux"));

/// The value lies beside the lock, so that all types share one copy of the code that locks and unlocks.
pub(crate) struct Mutex<T> {
    lock: Lock,
    value: UnsafeCell<T>,
}

// SAFETY: one thread at a time has the value.
unsafe impl<T: Send> Sync for Mutex<T> {}

// As std's is, though nothing here heeds poison.
impl<T> UnwindSafe for Mutex<T> {}
impl<T> RefUnwindSafe for Mutex<T> {}

struct Lock(sync::Mutex<()>);

type Held<'a> = Outlined<sync::MutexGuard<'a, ()>>;

impl Lock {
    #[inline(never)]
    fn new() -> Self {
        let lock = Self(sync::Mutex::new(()));
        if ALLOCATES_AT_FIRST_USE {
            drop(lock.take());
        }
        lock
    }

    #[inline(never)]
    fn take(&self) -> Held<'_> {
        Outlined::new(self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    #[inline(never)]
    fn try_take(&self) -> Option<Held<'_>> {
        match self.0.try_lock() {
            Ok(guard) => Some(Outlined::new(guard)),
            Err(TryLockError::Poisoned(error)) => Some(Outlined::new(error.into_inner())),
            Err(TryLockError::WouldBlock) => None,
        }
    }
}

impl<T> Mutex<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { lock: Lock::new(), value: UnsafeCell::new(value) }
    }

    #[inline]
    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        MutexGuard { held: self.lock.take(), mutex: self, value: PhantomData }
    }

    pub(crate) fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        Some(MutexGuard { held: self.lock.try_take()?, mutex: self, value: PhantomData })
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.value.get_mut()
    }
}

impl<T: Default> Default for Mutex<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

pub(crate) struct MutexGuard<'a, T> {
    /// The lock of `mutex`.
    held: Held<'a>,
    mutex: &'a Mutex<T>,
    value: PhantomData<&'a mut T>,
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: only the guard that holds the lock reaches the value.
        unsafe { &*self.mutex.value.get() }
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`, and the guard is borrowed uniquely.
        unsafe { &mut *self.mutex.value.get() }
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
        if ALLOCATES_AT_FIRST_USE {
            condvar.notify_one();
        }
        condvar
    }

    pub(crate) fn wait_while<'a, T>(
        &self,
        mut guard: MutexGuard<'a, T>,
        mut waits: impl FnMut(&mut T) -> bool,
    ) -> MutexGuard<'a, T> {
        while waits(&mut guard) {
            guard.held = self.wait(guard.held, None);
        }
        guard
    }

    /// Like `wait_while`, for at most `time`.
    pub(crate) fn wait_while_for<'a, T>(
        &self,
        mut guard: MutexGuard<'a, T>,
        time: Duration,
        mut waits: impl FnMut(&mut T) -> bool,
    ) -> MutexGuard<'a, T> {
        let stopwatch = Stopwatch::start();
        while waits(&mut guard)
            && let Some(left) = time.checked_sub(stopwatch.elapsed())
        {
            guard.held = self.wait(guard.held, Some(left));
        }
        guard
    }

    #[inline(never)]
    fn wait<'a>(&self, held: Held<'a>, time: Option<Duration>) -> Held<'a> {
        Outlined::new(match time {
            Some(time) => self.0.wait_timeout(held.into_inner(), time).unwrap_or_else(PoisonError::into_inner).0,
            None => self.0.wait(held.into_inner()).unwrap_or_else(PoisonError::into_inner),
        })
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
