//! A wrapper for other crates' types.

use std::borrow::Borrow;
use std::error::Error;
use std::ops::{Deref, DerefMut};

/// A wrapper that implements [`Trace`](trait@crate::Trace) for any `'static` type, which the collector then never looks
/// inside.
///
/// It does what `#[trace(skip)]` does, in places where there is no field to put the attribute on. The heap does not
/// count the memory that the value owns. To have that counted, use a skipped field with
/// [`owned_bytes`](macro@crate::Trace#traceskip-owned_bytes--), or
/// [`Mutator::report_external`](crate::Mutator::report_external).
///
/// ```
/// use tenure::{Heap, Leaf};
///
/// struct FromAnotherCrate(u32);
///
/// Heap::new().enter(|mc| {
///     let values = mc.alloc(vec![Leaf(FromAnotherCrate(7))]);
///     assert_eq!(values[0].0.0, 7);
/// });
/// ```
///
/// A `Leaf` compares and hashes as its value does, so a map with `Leaf<K>` keys can be looked up by `&K`. Where Rust
/// cannot infer whether `K` or `Leaf<K>` is meant, name the type, as in `map.range::<Leaf<K>, _>(..)`.
///
/// ```
/// use std::collections::HashMap;
/// use tenure::Leaf;
///
/// #[derive(PartialEq, Eq, Hash)]
/// struct Key(u32);
///
/// assert_eq!(HashMap::from([(Leaf(Key(7)), "seven")])[&Key(7)], "seven");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Leaf<T: ?Sized>(pub T);

super::leaves! { [T: ?Sized] for Leaf<T>; }

impl<T: ?Sized> Deref for Leaf<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> DerefMut for Leaf<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: ?Sized> Borrow<T> for Leaf<T> {
    fn borrow(&self) -> &T {
        &self.0
    }
}

impl<T> From<T> for Leaf<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T: ?Sized + std::fmt::Display> std::fmt::Display for Leaf<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: ?Sized + Error> Error for Leaf<T> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0.source()
    }
}
