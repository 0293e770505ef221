//! References that do not keep their targets by themselves, and finalization.
//!
//! [`entry`] gives the collector's [weak cells](crate::object::WeakCell) their types, and [`table`] files
//! them by hash.

pub(crate) mod entry;
mod finalization;
mod handle_set;
mod map;
mod pointer;
mod set;
pub(crate) mod table;

pub use finalization::{FinalizationQueue, Registration};
pub use handle_set::{HandleSet, HandleToken, WrongSet};
pub use map::WeakMap;
pub use pointer::{Weak, WeakHandle};
pub use set::WeakSet;

/// Implements the traits of a type whose only pointer is its first field, and which is `Copy`. A parameter after
/// the semicolon is `'static` in every value, and is not rebound.
macro_rules! pointer_wrapper {
    ($name:ident<$key:ident $(, $value:ident)? $(; $fixed:ident)?>) => {
        // SAFETY: the type is transparent, and its field is a thin `Gc` or another such type.
        unsafe impl<$key: ?Sized $(, $value)? $(, $fixed)?> $crate::object::Trace
            for $name<'_, $key $(, $value)? $(, $fixed)?>
        {
            const POINTERS: $crate::object::PointerMap = $crate::object::PointerMap::THIN_POINTER;

            #[inline]
            fn trace(&mut self, tracer: &mut $crate::object::Tracer) {
                self.0.trace(tracer);
            }
        }

        // SAFETY: the pointer's lifetime changes, and those in what it leads to.
        unsafe impl<
            'new,
            $key: ?Sized + $crate::object::Rebind<'new>
            $(, $value: $crate::object::Rebind<'new, Output: Sized>)?
            $(, $fixed)?
        > $crate::object::Rebind<'new> for $name<'_, $key $(, $value)? $(, $fixed)?>
        {
            type Output = $name<'new, $key::Output $(, $value::Output)? $(, $fixed)?>;
        }

        impl<$key: ?Sized $(, $value)? $(, $fixed)?> Clone for $name<'_, $key $(, $value)? $(, $fixed)?> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$key: ?Sized $(, $value)? $(, $fixed)?> Copy for $name<'_, $key $(, $value)? $(, $fixed)?> {}

        impl<$key: ?Sized $(, $value)? $(, $fixed)?> std::fmt::Debug for $name<'_, $key $(, $value)? $(, $fixed)?> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use pointer_wrapper;

pointer_wrapper!(WeakMap<K, V>);
pointer_wrapper!(WeakSet<T; S>);
pointer_wrapper!(FinalizationQueue<T, V>);
