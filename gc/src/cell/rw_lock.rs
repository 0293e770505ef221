//! `RwLock`, with a write barrier.
//!
//! Only a write guard runs the barrier. A cell that is reached through a read guard runs its own.

use super::{forward_guard, lock_traits, watch::Watch};
use crate::{mutator::barrier, object::Trace};
use parking_lot::{
    MappedRwLockReadGuard, MappedRwLockWriteGuard, RwLock, RwLockReadGuard, RwLockUpgradableReadGuard, RwLockWriteGuard,
};
use std::time::{Duration, Instant};

/// A reader-writer lock that can hold a `Gc`. It works as parking_lot's does, and is never poisoned.
///
/// Waiting for the lock is not a [safepoint](crate::Mutator::safepoint), as the thread still holds its pointers. So the
/// heap cannot collect while a thread waits. Readers queue behind a waiting writer, so a thread that takes a second
/// read lock can deadlock.
///
/// ```
/// use tenure::{GcRwLock, Heap};
///
/// Heap::new_shared().enter(|mc| {
///     let names = mc.alloc(GcRwLock::new(Vec::new()));
///     names.write().push(mc.alloc_str("first"));
///     assert_eq!(&*names.read()[0], "first");
/// });
/// ```
#[derive(Default)]
#[repr(transparent)]
pub struct GcRwLock<T: ?Sized>(pub(crate) RwLock<T>);

impl<T> GcRwLock<T> {
    /// Makes an unlocked lock that holds `value`.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// assert_eq!(lock.try_write().as_deref(), Some(&7));
    /// ```
    pub const fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    /// Unwraps the value.
    ///
    /// ```
    /// assert_eq!(tenure::GcRwLock::new(7).into_inner(), 7);
    /// ```
    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}

impl<T: ?Sized> GcRwLock<T> {
    /// Waits for a read lock.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let reader = lock.read();
    /// assert!(*reader == 7 && lock.try_read().is_some() && lock.try_write().is_none());
    /// ```
    #[inline]
    pub fn read(&self) -> GcRwLockReadGuard<'_, T> {
        GcRwLockReadGuard(self.0.read())
    }

    /// Takes a read lock if that needs no waiting.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// assert_eq!(lock.try_read().as_deref(), Some(&7));
    /// let _writer = lock.write();
    /// assert!(lock.try_read().is_none());
    /// ```
    #[inline]
    pub fn try_read(&self) -> Option<GcRwLockReadGuard<'_, T>> {
        self.0.try_read().map(GcRwLockReadGuard)
    }

    /// Waits for a read lock for at most `timeout`.
    ///
    /// ```
    /// # use tenure::*;
    /// let (lock, timeout) = (GcRwLock::new(7), std::time::Duration::from_millis(1));
    /// assert!(lock.try_read_for(timeout).is_some());
    /// let _writer = lock.write();
    /// assert!(lock.try_read_for(timeout).is_none());
    /// ```
    pub fn try_read_for(&self, timeout: Duration) -> Option<GcRwLockReadGuard<'_, T>> {
        self.0.try_read_for(timeout).map(GcRwLockReadGuard)
    }

    /// Waits for a read lock until `deadline`.
    ///
    /// ```
    /// # use tenure::*;
    /// # use std::time::{Duration, Instant};
    /// let (lock, deadline) = (GcRwLock::new(7), Instant::now() + Duration::from_millis(1));
    /// assert!(lock.try_read_until(deadline).is_some());
    /// let _writer = lock.write();
    /// assert!(lock.try_read_until(deadline).is_none());
    /// ```
    pub fn try_read_until(&self, deadline: Instant) -> Option<GcRwLockReadGuard<'_, T>> {
        self.0.try_read_until(deadline).map(GcRwLockReadGuard)
    }

    /// Waits for the write lock.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let name = mc.alloc(GcRwLock::new(mc.alloc_str("old")));
    /// *name.write() = mc.alloc_str("new");
    /// assert_eq!(&**name.read(), "new");
    /// # });
    /// ```
    #[inline]
    pub fn write(&self) -> GcRwLockWriteGuard<'_, T>
    where
        T: Trace,
    {
        writable(self.0.write())
    }

    /// Takes the write lock if it is free.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let writer = lock.try_write();
    /// assert!(writer.is_some() && lock.try_write().is_none());
    /// ```
    #[inline]
    pub fn try_write(&self) -> Option<GcRwLockWriteGuard<'_, T>>
    where
        T: Trace,
    {
        self.0.try_write().map(writable)
    }

    /// Waits for the write lock for at most `timeout`.
    ///
    /// ```
    /// # use tenure::*;
    /// let (lock, timeout) = (GcRwLock::new(7), std::time::Duration::from_millis(1));
    /// let writer = lock.try_write_for(timeout);
    /// assert!(writer.is_some() && lock.try_write_for(timeout).is_none());
    /// ```
    pub fn try_write_for(&self, timeout: Duration) -> Option<GcRwLockWriteGuard<'_, T>>
    where
        T: Trace,
    {
        self.0.try_write_for(timeout).map(writable)
    }

    /// Waits for the write lock until `deadline`.
    ///
    /// ```
    /// # use tenure::*;
    /// # use std::time::{Duration, Instant};
    /// let (lock, deadline) = (GcRwLock::new(7), Instant::now() + Duration::from_millis(1));
    /// let writer = lock.try_write_until(deadline);
    /// assert!(writer.is_some() && lock.try_write_until(deadline).is_none());
    /// ```
    pub fn try_write_until(&self, deadline: Instant) -> Option<GcRwLockWriteGuard<'_, T>>
    where
        T: Trace,
    {
        self.0.try_write_until(deadline).map(writable)
    }

    /// Waits for a read lock that can become the write lock. One thread at a time can hold it.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let cache = mc.alloc(GcRwLock::new(None::<Gc<str>>));
    /// let cached = cache.upgradable_read();
    /// if cached.is_none() {
    ///     *GcRwLockUpgradableReadGuard::upgrade(cached) = Some(mc.alloc_str("made once"));
    /// }
    /// assert_eq!(cache.read().as_deref(), Some("made once"));
    /// # });
    /// ```
    #[inline]
    pub fn upgradable_read(&self) -> GcRwLockUpgradableReadGuard<'_, T> {
        GcRwLockUpgradableReadGuard(self.0.upgradable_read())
    }

    /// Takes an upgradable read lock if that needs no waiting.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let first = lock.try_upgradable_read();
    /// assert!(first.is_some() && lock.try_upgradable_read().is_none());
    /// ```
    #[inline]
    pub fn try_upgradable_read(&self) -> Option<GcRwLockUpgradableReadGuard<'_, T>> {
        self.0.try_upgradable_read().map(GcRwLockUpgradableReadGuard)
    }

    /// Whether some thread holds a lock of any kind.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// assert!(!lock.is_locked());
    /// let _reader = lock.read();
    /// assert!(lock.is_locked());
    /// ```
    pub fn is_locked(&self) -> bool {
        self.0.is_locked()
    }

    /// Whether some thread holds the write lock.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let writer = lock.write();
    /// assert!(lock.is_locked_exclusive());
    /// let _reader = GcRwLockWriteGuard::downgrade(writer);
    /// assert!(!lock.is_locked_exclusive());
    /// ```
    pub fn is_locked_exclusive(&self) -> bool {
        self.0.is_locked_exclusive()
    }

    /// Borrows the value mutably. `&mut self` proves that no locking is needed.
    ///
    /// ```
    /// # use tenure::*;
    /// let mut lock = GcRwLock::new(7);
    /// *lock.get_mut() += 1;
    /// assert_eq!(*lock.read(), 8);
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
    /// let lock = GcRwLock::new(7);
    /// assert!(std::ptr::eq(lock.data_ptr(), &*lock.read()));
    /// ```
    pub const fn data_ptr(&self) -> *mut T {
        self.0.data_ptr()
    }
}

/// The only way to make a write guard.
#[inline(always)]
fn writable<T: ?Sized + Trace>(guard: RwLockWriteGuard<'_, T>) -> GcRwLockWriteGuard<'_, T> {
    let lock = RwLockWriteGuard::rwlock(&guard);
    barrier::before_write(lock);
    // SAFETY: the guard holds the lock, and each way to give that up drops or leaks the watch first.
    GcRwLockWriteGuard { watch: unsafe { Watch::of_locked(lock.data_ptr()) }, guard }
}

lock_traits!(GcRwLock, try_read);

/// A guard that holds a read lock of a [`GcRwLock`], and dereferences to its value.
///
/// ```
/// # use tenure::*;
/// let lock = GcRwLock::new(7);
/// let reader: GcRwLockReadGuard<u8> = lock.read();
/// assert!(*reader == 7 && lock.is_locked());
/// ```
#[must_use = "the lock is released when the guard is dropped"]
pub struct GcRwLockReadGuard<'a, T: ?Sized>(RwLockReadGuard<'a, T>);
forward_guard!(GcRwLockReadGuard);

impl<'a, T: ?Sized> GcRwLockReadGuard<'a, T> {
    /// Narrows the borrow to a part of the value.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new((1, 2));
    /// assert_eq!(*GcRwLockReadGuard::map(lock.read(), |pair| &pair.1), 2);
    /// ```
    pub fn map<U: ?Sized>(this: Self, part: impl FnOnce(&T) -> &U) -> GcMappedRwLockReadGuard<'a, U> {
        GcMappedRwLockReadGuard(RwLockReadGuard::map(this.0, part))
    }

    /// Narrows the borrow to a part of the value.
    ///
    /// # Errors
    /// Gives the guard back if `part` returns `None`.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(vec![7]);
    /// assert_eq!(*GcRwLockReadGuard::try_map(lock.read(), |list| list.first()).unwrap(), 7);
    /// assert!(GcRwLockReadGuard::try_map(lock.read(), |list| list.get(1)).is_err());
    /// ```
    pub fn try_map<U: ?Sized>(
        this: Self,
        part: impl FnOnce(&T) -> Option<&U>,
    ) -> Result<GcMappedRwLockReadGuard<'a, U>, Self> {
        RwLockReadGuard::try_map(this.0, part).map(GcMappedRwLockReadGuard).map_err(Self)
    }

    /// Releases the lock while `body` runs.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let mut reader = lock.read();
    /// GcRwLockReadGuard::unlocked(&mut reader, || *lock.write() += 1);
    /// assert_eq!(*reader, 8);
    /// ```
    pub fn unlocked<R>(this: &mut Self, body: impl FnOnce() -> R) -> R {
        RwLockReadGuard::unlocked(&mut this.0, body)
    }

    /// Releases the lock, and hands it to the thread that has waited longest.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// GcRwLockReadGuard::unlock_fair(lock.read());
    /// assert!(!lock.is_locked());
    /// ```
    pub fn unlock_fair(this: Self) {
        RwLockReadGuard::unlock_fair(this.0);
    }
}

/// A guard that holds the write lock of a [`GcRwLock`], and dereferences mutably to its value.
///
/// ```
/// # use tenure::*;
/// let lock = GcRwLock::new(7);
/// let mut writer: GcRwLockWriteGuard<u8> = lock.write();
/// *writer += 1;
/// assert!(*writer == 8 && lock.try_read().is_none());
/// ```
#[must_use = "the lock is released when the guard is dropped"]
pub struct GcRwLockWriteGuard<'a, T: ?Sized> {
    // It comes first, as it needs the lock.
    watch: Watch<'a>,
    guard: RwLockWriteGuard<'a, T>,
}
forward_guard!(mut GcRwLockWriteGuard);

impl<'a, T: ?Sized> GcRwLockWriteGuard<'a, T> {
    /// Narrows the borrow to a part of the value.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new((1, 2));
    /// *GcRwLockWriteGuard::map(lock.write(), |pair| &mut pair.1) = 7;
    /// assert_eq!(*lock.read(), (1, 7));
    /// ```
    pub fn map<U: ?Sized>(this: Self, part: impl FnOnce(&mut T) -> &mut U) -> GcMappedRwLockWriteGuard<'a, U> {
        let (_watch, guard) = this.watch.across(|| RwLockWriteGuard::map(this.guard, part));
        GcMappedRwLockWriteGuard { _watch, guard }
    }

    /// Narrows the borrow to a part of the value.
    ///
    /// # Errors
    /// Gives the guard back if `part` returns `None`.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(vec![1]);
    /// *GcRwLockWriteGuard::try_map(lock.write(), |list| list.first_mut()).unwrap() = 7;
    /// assert_eq!(*lock.read(), [7]);
    /// ```
    pub fn try_map<U: ?Sized>(
        this: Self,
        part: impl FnOnce(&mut T) -> Option<&mut U>,
    ) -> Result<GcMappedRwLockWriteGuard<'a, U>, Self> {
        match this.watch.across(|| RwLockWriteGuard::try_map(this.guard, part)) {
            (_watch, Ok(guard)) => Ok(GcMappedRwLockWriteGuard { _watch, guard }),
            (watch, Err(guard)) => Err(Self { watch, guard }),
        }
    }

    /// Turns the lock into a read lock, and lets no writer in between.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let _reader = GcRwLockWriteGuard::downgrade(lock.write());
    /// assert!(lock.try_read().is_some() && lock.try_write().is_none());
    /// ```
    pub fn downgrade(this: Self) -> GcRwLockReadGuard<'a, T> {
        drop(this.watch);
        GcRwLockReadGuard(RwLockWriteGuard::downgrade(this.guard))
    }

    /// Turns the lock into an upgradable read lock, and lets no writer in between.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let _reader = GcRwLockWriteGuard::downgrade_to_upgradable(lock.write());
    /// assert!(lock.try_read().is_some() && lock.try_upgradable_read().is_none());
    /// ```
    pub fn downgrade_to_upgradable(this: Self) -> GcRwLockUpgradableReadGuard<'a, T> {
        drop(this.watch);
        GcRwLockUpgradableReadGuard(RwLockWriteGuard::downgrade_to_upgradable(this.guard))
    }

    /// Releases the lock while `body` runs.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let mut writer = lock.write();
    /// assert_eq!(GcRwLockWriteGuard::unlocked(&mut writer, || *lock.read()), 7);
    /// ```
    pub fn unlocked<R>(this: &mut Self, body: impl FnOnce() -> R) -> R {
        // SAFETY: the guard is borrowed uniquely, and holds the lock again when `unlocked` returns.
        unsafe { this.watch.suspended(|| RwLockWriteGuard::unlocked(&mut this.guard, body)) }
    }

    /// Releases the lock, and hands it to the thread that has waited longest.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// GcRwLockWriteGuard::unlock_fair(lock.write());
    /// assert!(!lock.is_locked());
    /// ```
    pub fn unlock_fair(this: Self) {
        drop(this.watch);
        RwLockWriteGuard::unlock_fair(this.guard);
    }
}

/// A guard that holds a read lock of a [`GcRwLock`], and can [upgrade](Self::upgrade) it to the write lock.
///
/// ```
/// # use tenure::*;
/// let lock = GcRwLock::new(7);
/// let reader: GcRwLockUpgradableReadGuard<u8> = lock.upgradable_read();
/// assert!(*reader == 7 && lock.try_read().is_some() && lock.try_write().is_none());
/// ```
#[must_use = "the lock is released when the guard is dropped"]
pub struct GcRwLockUpgradableReadGuard<'a, T: ?Sized>(RwLockUpgradableReadGuard<'a, T>);
forward_guard!(GcRwLockUpgradableReadGuard);

impl<'a, T: ?Sized> GcRwLockUpgradableReadGuard<'a, T> {
    /// Turns the lock into the write lock, once the other readers have left. No other writer gets in first.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// *GcRwLockUpgradableReadGuard::upgrade(lock.upgradable_read()) += 1;
    /// assert_eq!(*lock.read(), 8);
    /// ```
    pub fn upgrade(this: Self) -> GcRwLockWriteGuard<'a, T>
    where
        T: Trace,
    {
        writable(RwLockUpgradableReadGuard::upgrade(this.0))
    }

    /// Turns the lock into the write lock if that needs no waiting.
    ///
    /// # Errors
    /// Gives the guard back if there are other readers.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let other = lock.read();
    /// let refused = GcRwLockUpgradableReadGuard::try_upgrade(lock.upgradable_read()).unwrap_err();
    /// drop(other);
    /// assert!(GcRwLockUpgradableReadGuard::try_upgrade(refused).is_ok());
    /// ```
    pub fn try_upgrade(this: Self) -> Result<GcRwLockWriteGuard<'a, T>, Self>
    where
        T: Trace,
    {
        RwLockUpgradableReadGuard::try_upgrade(this.0).map(writable).map_err(Self)
    }

    /// Turns the lock into a plain read lock.
    ///
    /// ```
    /// # use tenure::*;
    /// let lock = GcRwLock::new(7);
    /// let _reader = GcRwLockUpgradableReadGuard::downgrade(lock.upgradable_read());
    /// assert!(lock.try_upgradable_read().is_some() && lock.try_write().is_none());
    /// ```
    pub fn downgrade(this: Self) -> GcRwLockReadGuard<'a, T> {
        GcRwLockReadGuard(RwLockUpgradableReadGuard::downgrade(this.0))
    }
}

/// A guard that holds a read lock of a [`GcRwLock`], and dereferences to a part of its value.
///
/// ```
/// # use tenure::*;
/// let lock = GcRwLock::new((1, 2));
/// let second: GcMappedRwLockReadGuard<u8> = GcRwLockReadGuard::map(lock.read(), |pair| &pair.1);
/// assert!(*second == 2 && lock.is_locked());
/// ```
#[must_use = "the lock is released when the guard is dropped"]
pub struct GcMappedRwLockReadGuard<'a, T: ?Sized>(MappedRwLockReadGuard<'a, T>);
forward_guard!(GcMappedRwLockReadGuard);

/// A guard that holds the write lock of a [`GcRwLock`], and dereferences mutably to a part of its value.
///
/// ```
/// # use tenure::*;
/// let lock = GcRwLock::new((1, 2));
/// let second: GcMappedRwLockWriteGuard<u8> = GcRwLockWriteGuard::map(lock.write(), |pair| &mut pair.1);
/// assert!(*second == 2 && lock.is_locked_exclusive());
/// ```
#[must_use = "the lock is released when the guard is dropped"]
pub struct GcMappedRwLockWriteGuard<'a, T: ?Sized> {
    // It comes first, as it needs the lock.
    _watch: Watch<'a>,
    guard: MappedRwLockWriteGuard<'a, T>,
}
forward_guard!(mut GcMappedRwLockWriteGuard);
