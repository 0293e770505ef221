//! `Trace` and `Rebind` for the types of std and of the optional dependencies, and those dependencies' traits for ours.

#[cfg(feature = "arrayvec")]
mod arrayvec;
#[cfg(feature = "serde")]
mod deserialize;
#[cfg(feature = "either")]
mod either;
mod elements;
#[cfg(feature = "hashbrown")]
mod hashbrown;
#[cfg(feature = "indexmap")]
mod indexmap;
mod inline;
mod maps;
mod opaque;
mod owned_bytes;
mod payloads;
mod sequences;
#[cfg(feature = "serde")]
mod serialize;
#[cfg(feature = "slotmap")]
mod slotmap;
#[cfg(feature = "smallvec")]
mod smallvec;
mod views;

use elements::{trace_each, trace_element, trace_slice};

/// Implements `Rebind` for a container, rebinding the parameters in brackets and keeping the rest.
macro_rules! rebind {
    ($($container:ident<$([$traced:ident]),* $(; $($kept:ident),+)?>),+ $(,)?) => {$(
        // SAFETY: the container's `Trace` traces the rebound parameters, and requires the others
        // to be `'static`.
        unsafe impl<'new, $($traced: $crate::object::Rebind<'new, Output: Sized>),* $($(, $kept)+)?> $crate::object::Rebind<'new>
            for $container<$($traced),* $($(, $kept)+)?>
        {
            type Output = $container<$($traced::Output),* $($(, $kept)+)?>;
        }
    )+};
}
use rebind;
