//! `Mutex`, with a write barrier.

use super::{forward_guard, lock_traits};
use crate::mutator::barrier;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// A mutex that can hold a `Gc`. It works as parking_lot's does, and is never poisoned.
///
/// A thread that waits for the lock still holds its pointers, so waiting is not a safepoint.
///
/// ```
/// use tenure::{GcMutex, Heap};
///
/// Heap::new_shared().enter(|mc| {
///     let list = mc.alloc(GcMutex::new(Vec::new()));
///     list.lock().push(mc.alloc(1));
///     assert_eq!(*list.lock()[0], 1);
/// });
/// ```
#[derive(Default)]
#[repr(transparent)]
pub struct GcMutex<T: ?Sized>(Mutex<T>);

impl<T> GcMutex<T> {
    /// Makes an unlocked mutex that holds `value`.
    ///
    /// ```
    /// # use tenure::*;
    /// let mutex = GcMutex::new(7);
    /// assert_eq!(mutex.try_lock().as_deref(), Some(&7));
    /// ```
    pub const fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// Unwraps the value.
    ///
    /// ```
    /// assert_eq!(tenure::GcMutex::new(7).into_inner(), 7);
    /// ```
    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}

impl<T: ?Sized> GcMutex<T> {
    /// Waits for the lock.
    ///
    /// ```
    /// # use tenure::*;
    /// let heap = Heap::new_shared();
    /// let name = heap.enter(|mc| mc.handle(mc.alloc(GcMutex::new(mc.alloc_str("old")))));
    /// std::thread::scope(|scope| {
    ///     scope.spawn(|| heap.enter(|mc| *name.get(mc).lock() = mc.alloc_str("new")));
    /// });
    /// heap.enter(|mc| assert_eq!(&**name.get(mc).lock(), "new"));
    /// ```
    #[inline]
    pub fn lock(&self) -> GcMutexGuard<'_, T> {
        self.guard(self.0.lock())
    }

    /// Takes the lock if it is free.
    ///
    /// ```
    /// # use tenure::*;
    /// let mutex = GcMutex::new(7);
    /// let held = mutex.try_lock();
    /// assert!(held.is_some() && mutex.try_lock().is_none());
    /// ```
    #[inline]
    pub fn try_lock(&self) -> Option<GcMutexGuard<'_, T>> {
        self.0.try_lock().map(|guard| self.guard(guard))
    }

    /// Waits for the lock for at most `timeout`.
    ///
    /// ```
    /// # use tenure::*;
    /// let (mutex, timeout) = (GcMutex::new(7), std::time::Duration::from_millis(1));
    /// let held = mutex.try_lock_for(timeout);
    /// assert!(held.is_some() && mutex.try_lock_for(timeout).is_none());
    /// ```
    pub fn try_lock_for(&self, timeout: Duration) -> Option<GcMutexGuard<'_, T>> {
        self.0.try_lock_for(timeout).map(|guard| self.guard(guard))
    }

    /// Waits for the lock until `deadline`.
    ///
    /// ```
    /// # use tenure::*;
    /// # use std::time::{Duration, Instant};
    /// let (mutex, deadline) = (GcMutex::new(7), Instant::now() + Duration::from_millis(1));
    /// let held = mutex.try_lock_until(deadline);
    /// assert!(held.is_some() && mutex.try_lock_until(deadline).is_none());
    /// ```
    pub fn try_lock_until(&self, deadline: Instant) -> Option<GcMutexGuard<'_, T>> {
        self.0.try_lock_until(deadline).map(|guard| self.guard(guard))
    }

    /// Whether some thread holds the lock.
    ///
    /// ```
    /// # use tenure::*;
    /// let mutex = GcMutex::new(7);
    /// assert!(!mutex.is_locked());
    /// let _held = mutex.lock();
    /// assert!(mutex.is_locked());
    /// ```
    pub fn is_locked(&self) -> bool {
        self.0.is_locked()
    }

    /// Borrows the value, which a unique borrow of the mutex allows without locking.
    ///
    /// ```
    /// # use tenure::*;
    /// let mut mutex = GcMutex::new(7);
    /// *mutex.get_mut() += 1;
    /// assert_eq!(*mutex.lock(), 8);
    /// ```
    #[inline(always)]
    pub const fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }

    /// A raw pointer to the value. A `Gc` must not be written through it, as that skips the barrier.
    ///
    /// ```
    /// # use tenure::*;
    /// let mutex = GcMutex::new(7);
    /// assert!(std::ptr::eq(mutex.data_ptr(), &*mutex.lock()));
    /// ```
    pub const fn data_ptr(&self) -> *mut T {
        self.0.data_ptr()
    }

    #[inline(always)]
    fn guard<'a>(&'a self, guard: MutexGuard<'a, T>) -> GcMutexGuard<'a, T> {
        barrier::before_write(self);
        GcMutexGuard(guard)
    }
}

lock_traits!(GcMutex, try_lock);

/// The lock of a [`GcMutex`], and a mutable borrow of its value.
///
/// ```
/// # use tenure::*;
/// let mutex = GcMutex::new(7);
/// let mut guard: GcMutexGuard<u8> = mutex.lock();
/// *guard += 1;
/// drop(guard);
/// assert_eq!(mutex.try_lock().as_deref(), Some(&8));
/// ```
#[must_use = "the lock is released when the guard is dropped"]
pub struct GcMutexGuard<'a, T: ?Sized>(MutexGuard<'a, T>);
forward_guard!(mut GcMutexGuard);

impl<'a, T: ?Sized> GcMutexGuard<'a, T> {
    /// Narrows the borrow to a part of the value.
    ///
    /// ```
    /// # use tenure::*;
    /// let mutex = GcMutex::new((1, 2));
    /// *GcMutexGuard::map(mutex.lock(), |pair| &mut pair.1) = 7;
    /// assert_eq!(*mutex.lock(), (1, 7));
    /// ```
    pub fn map<U: ?Sized>(this: Self, part: impl FnOnce(&mut T) -> &mut U) -> GcMappedMutexGuard<'a, U> {
        GcMappedMutexGuard(MutexGuard::map(this.0, part))
    }

    /// Narrows the borrow to a part of the value.
    ///
    /// # Errors
    /// Gives the guard back if `part` finds none.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let mutex = GcMutex::new(vec![7]);
    /// assert_eq!(*GcMutexGuard::try_map(mutex.lock(), |list| list.first_mut()).unwrap(), 7);
    /// assert!(GcMutexGuard::try_map(mutex.lock(), |list| list.get_mut(1)).is_err());
    /// ```
    pub fn try_map<U: ?Sized>(
        this: Self,
        part: impl FnOnce(&mut T) -> Option<&mut U>,
    ) -> Result<GcMappedMutexGuard<'a, U>, Self> {
        MutexGuard::try_map(this.0, part).map(GcMappedMutexGuard).map_err(Self)
    }

    /// Releases the lock while `body` runs.
    ///
    /// ```
    /// # use tenure::*;
    /// let mutex = GcMutex::new(7);
    /// let mut guard = mutex.lock();
    /// GcMutexGuard::unlocked(&mut guard, || *mutex.lock() += 1);
    /// assert_eq!(*guard, 8);
    /// ```
    pub fn unlocked<R>(this: &mut Self, body: impl FnOnce() -> R) -> R {
        MutexGuard::unlocked(&mut this.0, body)
    }

    /// Releases the lock, and hands it to the thread that has waited longest.
    ///
    /// ```
    /// # use tenure::*;
    /// let mutex = GcMutex::new(7);
    /// GcMutexGuard::unlock_fair(mutex.lock());
    /// assert!(!mutex.is_locked());
    /// ```
    pub fn unlock_fair(this: Self) {
        MutexGuard::unlock_fair(this.0);
    }
}

/// The lock of a [`GcMutex`], and a mutable borrow of a part of its value.
///
/// ```
/// # use tenure::*;
/// let mutex = GcMutex::new((1, 2));
/// let second: GcMappedMutexGuard<u8> = GcMutexGuard::map(mutex.lock(), |pair| &mut pair.1);
/// assert!(*second == 2 && mutex.is_locked());
/// ```
#[must_use = "the lock is released when the guard is dropped"]
pub struct GcMappedMutexGuard<'a, T: ?Sized>(MappedMutexGuard<'a, T>);
forward_guard!(mut GcMappedMutexGuard);
