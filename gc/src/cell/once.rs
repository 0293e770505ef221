//! `OnceCell` and `OnceLock`, with a write barrier.
//!
//! Lending a `&T` needs no barrier: a cell inside the value runs its own, and reports its own
//! address when the value is traced.

use crate::{
    mutator::{barrier, growth},
    object::{PointerMap, Rebind, Trace, Tracer, measured},
    platform::Address,
};
use std::{cell::OnceCell, fmt, sync::OnceLock};

/// A [`OnceCell`] that can hold a `Gc`. It suits a lazy value, or the pointer that closes a cycle and never changes.
///
/// ```
/// use tenure::{Gc, GcOnceCell, Heap, Trace};
///
/// #[derive(Trace)]
/// struct Class<'gc> {
///     metaclass: GcOnceCell<Gc<'gc, Class<'gc>>>,
/// }
///
/// Heap::new().enter(|mc| {
///     let class = mc.alloc(Class { metaclass: GcOnceCell::new() });
///     assert!(Gc::ptr_eq(*class.metaclass.get_or_init(|| class), class));
///     assert!(class.metaclass.set(class).is_err());
/// });
/// ```
#[derive(Clone, PartialEq, Eq)]
#[repr(transparent)]
pub struct GcOnceCell<T>(OnceCell<T>);

/// A [`OnceLock`] that can hold a `Gc`: the [`GcOnceCell`] of a [`Shared`](crate::Shared) heap.
///
/// Waiting for the value is not a [safepoint](crate::Mutator::safepoint), as the thread still holds its pointers. So
/// the heap cannot collect while a thread waits.
///
/// ```
/// use tenure::{GcOnceLock, Heap};
///
/// Heap::new_shared().enter(|mc| {
///     let name = mc.alloc(GcOnceLock::new());
///     name.get_or_init(|| mc.alloc_str("first"));
///     assert_eq!(&**name.get_or_init(|| mc.alloc_str("second")), "first");
/// });
/// ```
#[derive(Clone, PartialEq, Eq)]
#[repr(transparent)]
pub struct GcOnceLock<T>(OnceLock<T>);

impl<T> GcOnceLock<T> {
    /// Waits until another thread has stored the value.
    ///
    /// No collection can start during the wait. So this deadlocks if the other thread tries to collect at a safepoint
    /// before it stores the value.
    ///
    /// ```
    /// # use tenure::*;
    /// let answer = GcOnceLock::new();
    /// std::thread::scope(|scope| {
    ///     scope.spawn(|| answer.set(42));
    ///     assert_eq!(*answer.wait(), 42);
    /// });
    /// ```
    pub fn wait(&self) -> &T {
        self.0.wait()
    }
}

macro_rules! once_cell {
    ($cell:ident, $inner:ident, $(#[$init_docs:meta])*) => {
        impl<T> $cell<T> {
            /// Makes an empty cell.
            ///
            /// ```
            #[doc = concat!("let cell = tenure::", stringify!($cell), "::<u8>::new();")]
            /// assert!(cell.get().is_none());
            /// ```
            #[inline]
            pub const fn new() -> Self {
                Self($inner::new())
            }

            /// Borrows the value, if there is one.
            ///
            /// ```
            #[doc = concat!("let cell = tenure::", stringify!($cell), "::from(7);")]
            /// assert_eq!(cell.get(), Some(&7));
            /// ```
            #[inline]
            pub fn get(&self) -> Option<&T> {
                self.0.get()
            }

            /// Borrows the value mutably, if there is one.
            ///
            /// ```
            #[doc = concat!("let mut cell = tenure::", stringify!($cell), "::from(7);")]
            /// *cell.get_mut().unwrap() += 1;
            /// assert_eq!(cell.get(), Some(&8));
            /// ```
            #[inline]
            pub fn get_mut(&mut self) -> Option<&mut T> {
                self.0.get_mut()
            }

            /// Stores `value` if the cell is empty.
            ///
            /// # Errors
            /// Gives `value` back if the cell has one.
            ///
            /// # Examples
            /// ```
            #[doc = concat!("let cell = tenure::", stringify!($cell), "::new();")]
            /// assert_eq!((cell.set(1), cell.set(2)), (Ok(()), Err(2)));
            /// assert_eq!(cell.get(), Some(&1));
            /// ```
            #[inline]
            pub fn set(&self, value: T) -> Result<(), T>
            where
                T: Trace,
            {
                if self.get().is_some() {
                    return Err(value);
                }
                let record = growth::measure_once(Address::of(self), &value);
                barrier::before_write(self);
                self.0.set(value).map(|()| record())
            }

            /// Borrows the value, and first stores what `make` returns if the cell is empty. If `make` panics, the cell
            /// stays empty.
            ///
            $(#[$init_docs])*
            ///
            /// # Examples
            /// ```
            /// # tenure::Heap::new().enter(|mc| {
            #[doc = concat!("let name = tenure::", stringify!($cell), "::new();")]
            /// name.get_or_init(|| mc.alloc_str("first"));
            /// assert_eq!(&**name.get_or_init(|| mc.alloc_str("second")), "first");
            /// # });
            /// ```
            #[inline]
            pub fn get_or_init(&self, make: impl FnOnce() -> T) -> &T
            where
                T: Trace,
            {
                self.0.get_or_init(|| {
                    let value = make();
                    growth::measure_once(Address::of(self), &value)();
                    barrier::before_write(self);
                    value
                })
            }

            /// Takes the value, and leaves the cell empty.
            ///
            /// ```
            #[doc = concat!("let mut cell = tenure::", stringify!($cell), "::from(7);")]
            /// assert_eq!((cell.take(), cell.take()), (Some(7), None));
            /// ```
            pub fn take(&mut self) -> Option<T> {
                self.0.take()
            }

            /// Unwraps the value.
            ///
            /// ```
            #[doc = concat!("let cell = tenure::", stringify!($cell), "::from(7);")]
            /// assert_eq!(cell.into_inner(), Some(7));
            /// ```
            pub fn into_inner(self) -> Option<T> {
                self.0.into_inner()
            }
        }

        // SAFETY: the value is traced in place, and both writes through `&self` run the barrier.
        unsafe impl<T: Trace> Trace for $cell<T> {
            const POINTERS: PointerMap = PointerMap::NONE.with_traced(T::POINTERS);

            #[inline]
            fn trace(&mut self, tracer: &mut Tracer) {
                if T::POINTERS.is_none() {
                    return;
                }
                match self.get_mut() {
                    Some(value) => value.trace(tracer),
                    // Only an empty cell can be written, so a full one needs no entry.
                    None => tracer.note_cell(self),
                }
            }

            measured!(|this, meter| {
                if meter.leaves_out::<T>() { 0 } else { this.get().map_or(0, |value| value.__measure(meter)) }
            });
        }

        // SAFETY: only the traced parameter changes.
        unsafe impl<'new, T: Rebind<'new, Output: Sized>> Rebind<'new> for $cell<T> {
            type Output = $cell<T::Output>;
        }

        impl<T> Default for $cell<T> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<T> From<T> for $cell<T> {
            fn from(value: T) -> Self {
                Self(value.into())
            }
        }

        impl<T: fmt::Debug> fmt::Debug for $cell<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut shown = f.debug_tuple(stringify!($cell));
                match self.get() {
                    Some(value) => shown.field(value),
                    None => shown.field(&format_args!("<uninit>")),
                };
                shown.finish()
            }
        }
    };
}

once_cell! {
    GcOnceCell, OnceCell,
    /// # Panics
    /// If `make` fills this cell itself. The cell keeps that value.
}
once_cell! {
    GcOnceLock, OnceLock,
    /// If several threads call this at once, one runs its `make` and the others wait. A `make` that tries to fill this
    /// cell itself deadlocks.
}
