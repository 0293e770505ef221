//! One-word pointers that hide a type: that of an object, or that of a closure and its captures.
//!
//! Each points to a `repr(C)` object as if it were only its first field, which is the same whatever
//! is hidden and says how to read the rest. The collector takes the whole type from the header.

mod any;
mod borrowing;
mod collecting_fn;
mod gc_fn;

pub use any::AnyGc;
pub use borrowing::{Borrowing, Lend};
pub use collecting_fn::CollectingFn;
pub use gc_fn::GcFn;

use crate::object::Gc;

/// The same object, seen as a `U`.
///
/// # Safety
/// The object starts with a `U`.
#[inline(always)]
unsafe fn cast<'gc, T: ?Sized, U>(pointer: Gc<'gc, T>) -> Gc<'gc, U> {
    // SAFETY: it is the same object, and the collector does not go by the pointer's type.
    unsafe { Gc::from_ptr(Gc::as_ptr(pointer).cast::<U>().cast_mut()) }
}

/// The same object, with nothing to read but its identity.
#[inline(always)]
pub(crate) fn untyped<T: ?Sized>(pointer: Gc<'_, T>) -> Gc<'_, ()> {
    // SAFETY: everything starts with nothing.
    unsafe { cast(pointer) }
}

/// Gives a transparent wrapper of the `Gc` in its field `pointer` the traits of a pointer, comparing
/// by its method `identity`.
macro_rules! erased_pointer {
    ([$($generics:tt)*] $erased:ty) => {
        impl<$($generics)*> $erased {
            /// Whether both have the same [identity](Self::identity), as `==` also tells.
            ///
            /// ```
            /// # use tenure::*;
            /// # Heap::new().enter(|mc| {
            /// // An `AnyGc` has the identity of its target.
            /// let target = mc.alloc(7u8);
            /// assert!(AnyGc::new(mc, target).ptr_eq(AnyGc::new(mc, target)));
            ///
            /// // A `GcFn` or a `CollectingFn` has one of its own.
            /// let [first, twin] = [(); 2].map(|()| GcFn::<(), ()>::new(mc, (), |_, _, _| ()));
            /// assert!(first.ptr_eq(first) && !first.ptr_eq(twin));
            /// # });
            /// ```
            #[inline]
            pub fn ptr_eq(self, other: Self) -> bool {
                $crate::object::Gc::ptr_eq(self.identity(), other.identity())
            }
        }

        // SAFETY: it is one thin `Gc`.
        unsafe impl<$($generics)*> $crate::object::Trace for $erased {
            const POINTERS: $crate::object::PointerMap = $crate::object::PointerMap::THIN_POINTER;

            #[inline]
            fn trace(&mut self, tracer: &mut $crate::object::Tracer) {
                self.pointer.trace(tracer);
            }
        }

        impl<$($generics)*> Clone for $erased {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $erased {}

        impl<$($generics)*> PartialEq for $erased {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.ptr_eq(*other)
            }
        }

        impl<$($generics)*> Eq for $erased {}

        impl<$($generics)*> std::hash::Hash for $erased {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                state.write_u64($crate::object::Gc::identity_hash(self.identity()));
            }
        }
    };
}
use erased_pointer;
