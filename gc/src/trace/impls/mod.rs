//! `Trace` and `Rebind` for the types of std and of the optional dependencies.

mod elements;
#[cfg(feature = "hashbrown")]
mod hashbrown;
#[cfg(feature = "indexmap")]
mod indexmap;
mod inline;
mod maps;
mod opaque;
mod sequences;
#[cfg(feature = "slotmap")]
mod slotmap;
#[cfg(feature = "smallvec")]
mod smallvec;

use elements::{trace_each, trace_element, trace_slice};

/// Implements `Rebind` for a container, rebinding the parameters in brackets and keeping the rest.
macro_rules! rebind {
    ($($container:ident<$([$traced:ident]),* $(; $($kept:ident),+)?>),+ $(,)?) => {$(
        // SAFETY: the container's `Trace` traces the rebound parameters, and requires the others
        // to be `'static`.
        unsafe impl<'new, $($traced: $crate::Rebind<'new, Output: Sized>),* $($(, $kept)+)?> $crate::Rebind<'new>
            for $container<$($traced),* $($(, $kept)+)?>
        {
            type Output = $container<$($traced::Output),* $($(, $kept)+)?>;
        }
    )+};
}
use rebind;

/// Implements both traits for types that hold no `Gc` when they are `'static`, each written as
/// `[generics] for Type` with an optional `=> |value| owned bytes` or `=> |value, meter| owned bytes`.
macro_rules! leaves {
    (@bytes |$value:ident| $bytes:expr) => {
        #[inline]
        fn owned_bytes(&self) -> usize {
            let $value = self;
            $bytes
        }

        #[inline]
        fn __measure<'m>(&'m self, _: &mut $crate::object::Meter<'m>) -> usize {
            self.owned_bytes()
        }
    };
    (@bytes |$value:ident, $meter:ident| $bytes:expr) => {
        $crate::trace::measured!(|$value, $meter| $bytes);
    };
    ($($([$($generics:tt)*])? for $leaf:ty $(=> |$value:ident $(, $meter:ident)?| $bytes:expr)?;)+) => {$(
        // SAFETY: a `'static` value holds no `Gc` and no borrow. The size is read from the value's
        // own buffers, with no user code.
        unsafe impl<$($($generics)*)?> $crate::Trace for $leaf
        where
            Self: 'static,
        {
            const POINTERS: $crate::PointerMap = $crate::PointerMap::NONE;

            #[inline]
            fn trace(&mut self, _: &mut $crate::Tracer) {}

            $($crate::trace::leaves!(@bytes |$value $(, $meter)?| $bytes);)?
        }

        // SAFETY: nothing changes, and a value in the heap or a root has no `Gc` to rebind. The
        // `'static` bound is not repeated: rustc forgets it inside an async block, and a future
        // that holds such a root would not be `Send`.
        unsafe impl<'new, $($($generics)*)?> $crate::Rebind<'new> for $leaf {
            type Output = Self;
        }
    )+};
}
pub(crate) use leaves;
