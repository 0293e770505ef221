//! `Mutex`, with a write barrier.

use super::{forward_guard, lock_traits, watch::Watch};
use crate::{mutator::barrier, object::Trace};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// A mutex that can hold a `Gc`. It works as parking_lot's does, and is never poisoned.
///
/// Waiting for the lock is not a [safepoint](crate::Mutator::safepoint), as the thread still holds its pointers. So the
/// heap cannot collect while a thread waits.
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
pub struct GcMutex<T: ?Sized>(pub(crate) Mutex<T>);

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
    pub fn lock(&self) -> GcMutexGuard<'_, T>
    where
        T: Trace,
    {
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
    pub fn try_lock(&self) -> Option<GcMutexGuard<'_, T>>
    where
        T: Trace,
    {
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
    pub fn try_lock_for(&self, timeout: Duration) -> Option<GcMutexGuard<'_, T>>
    where
        T: Trace,
    {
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
    pub fn try_lock_until(&self, deadline: Instant) -> Option<GcMutexGuard<'_, T>>
    where
        T: Trace,
    {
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

    /// Borrows the value mutably. `&mut self` proves that no locking is needed.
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

    /// Returns a raw pointer to the value. Do not write a `Gc` through it, as the collector would not learn of the
    /// write.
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
    fn guard<'a>(&'a self, guard: MutexGuard<'a, T>) -> GcMutexGuard<'a, T>
    where
        T: Trace,
    {
        barrier::before_write(self);
        // SAFETY: the guard holds the lock, and each way to give that up drops or leaks the watch first.
        GcMutexGuard { watch: unsafe { Watch::of_locked(self.data_ptr()) }, guard }
    }
}

lock_traits!(GcMutex, try_lock);

/// A guard that holds the lock of a [`GcMutex`], and dereferences mutably to its value.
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
pub struct GcMutexGuard<'a, T: ?Sized> {
    // It comes first, as it needs the lock.
    watch: Watch<'a>,
    guard: MutexGuard<'a, T>,
}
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
        let (_watch, guard) = this.watch.across(|| MutexGuard::map(this.guard, part));
        GcMappedMutexGuard { _watch, guard }
    }

    /// Narrows the borrow to a part of the value.
    ///
    /// # Errors
    /// Gives the guard back if `part` returns `None`.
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
        match this.watch.across(|| MutexGuard::try_map(this.guard, part)) {
            (_watch, Ok(guard)) => Ok(GcMappedMutexGuard { _watch, guard }),
            (watch, Err(guard)) => Err(Self { watch, guard }),
        }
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
        // SAFETY: the guard is borrowed uniquely, and holds the lock again when `unlocked` returns.
        unsafe { this.watch.suspended(|| MutexGuard::unlocked(&mut this.guard, body)) }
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
        drop(this.watch);
        MutexGuard::unlock_fair(this.guard);
    }
}

/// A guard that holds the lock of a [`GcMutex`], and dereferences mutably to a part of its value.
///
/// ```
/// # use tenure::*;
/// let mutex = GcMutex::new((1, 2));
/// let second: GcMappedMutexGuard<u8> = GcMutexGuard::map(mutex.lock(), |pair| &mut pair.1);
/// assert!(*second == 2 && mutex.is_locked());
/// ```
#[must_use = "the lock is released when the guard is dropped"]
pub struct GcMappedMutexGuard<'a, T: ?Sized> {
    // It comes first, as it needs the lock.
    _watch: Watch<'a>,
    guard: MappedMutexGuard<'a, T>,
}
forward_guard!(mut GcMappedMutexGuard);
