//! The cells through which a `Gc` can be changed.
//!
//! Each wraps the cell that it is named after, and adds two things. It runs the
//! [barrier](crate::mutator::barrier) on its own address before it is written or lends a `&mut`. And its
//! `trace` reports that address, in case it lies outside the heap.
//!
//! Running the barrier before the write is enough: a guard borrows the mutator as its cell does, so
//! no collection can come between the two.
//!
//! If the content has a destructor, a write also [records](crate::mutator::growth) the change in what it
//! owns. That is why writing needs the content to be `Trace`.

mod atomic;
mod gc_cell;
#[cfg(feature = "locks")]
mod mutex;
mod once;
mod ref_cell;
#[cfg(feature = "locks")]
mod rw_lock;
mod table_lock;
mod watch;

pub use atomic::AtomicGc;
pub use gc_cell::GcCell;
#[cfg(feature = "locks")]
pub use mutex::{GcMappedMutexGuard, GcMutex, GcMutexGuard};
pub use once::{GcOnceCell, GcOnceLock};
pub use ref_cell::{BorrowError, BorrowMutError, GcRef, GcRefCell, GcRefMut};
#[cfg(feature = "locks")]
pub use rw_lock::{
    GcMappedRwLockReadGuard, GcMappedRwLockWriteGuard, GcRwLock, GcRwLockReadGuard, GcRwLockUpgradableReadGuard,
    GcRwLockWriteGuard,
};
pub(crate) use table_lock::{TableGuard, TableLock};

/// Gives a guard that wraps another one the traits that lead to its value.
macro_rules! forward_guard {
    ($guard:ident) => {
        $crate::cell::forward_guard!($guard, 0);
    };
    ($guard:ident, $inner:tt) => {
        impl<T: ?Sized> std::ops::Deref for $guard<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                &self.$inner
            }
        }

        impl<T: ?Sized + std::fmt::Debug> std::fmt::Debug for $guard<'_, T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                (**self).fmt(f)
            }
        }

        impl<T: ?Sized + std::fmt::Display> std::fmt::Display for $guard<'_, T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                (**self).fmt(f)
            }
        }
    };
    (mut $guard:ident) => {
        $crate::cell::forward_guard!($guard, guard);

        impl<T: ?Sized> std::ops::DerefMut for $guard<'_, T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut T {
                &mut self.guard
            }
        }
    };
}
use forward_guard;

/// Gives a wrapper of a lock its traits. `$try_read` is the inner method that lends the value without waiting.
#[cfg(feature = "locks")]
macro_rules! lock_traits {
    ($lock:ident, $try_read:ident) => {
        // SAFETY: the value is traced in place, and every write guard is made after the barrier. No thread
        // waits for the lock while the world is stopped, and a guard that still holds it was leaked.
        unsafe impl<T: ?Sized + $crate::object::Trace> $crate::object::Trace for $lock<T> {
            const POINTERS: $crate::object::PointerMap = $crate::object::PointerMap::NONE.with_traced(T::POINTERS);

            #[inline(always)]
            fn trace(&mut self, tracer: &mut $crate::object::Tracer) {
                if !T::POINTERS.is_none() {
                    tracer.note_cell(self);
                    self.get_mut().trace(tracer);
                }
            }

            $crate::object::measured!(|this, meter| {
                if meter.leaves_out::<T>() {
                    return 0;
                }
                // SAFETY: the content lies in this lock, which the guard holds and the measurement borrows.
                this.0.$try_read().map_or(0, |guard| unsafe { meter.locked(this.data_ptr(), guard) })
            });
        }

        // SAFETY: only the traced parameter changes.
        unsafe impl<'new, T: ?Sized + $crate::object::Rebind<'new>> $crate::object::Rebind<'new> for $lock<T> {
            type Output = $lock<T::Output>;
        }

        impl<T> From<T> for $lock<T> {
            fn from(value: T) -> Self {
                Self::new(value)
            }
        }

        impl<T: ?Sized + std::fmt::Debug> std::fmt::Debug for $lock<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::pointer::debug_cell(self, f, |f| {
                    let mut shown = f.debug_struct(stringify!($lock));
                    match self.0.$try_read() {
                        Some(value) => shown.field("data", &value),
                        None => shown.field("data", &format_args!("<locked>")),
                    };
                    shown.finish()
                })
            }
        }
    };
}
#[cfg(feature = "locks")]
use lock_traits;
