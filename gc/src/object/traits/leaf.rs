//! A wrapper for other crates' types.

use std::borrow::Borrow;
use std::error::Error;
use std::ops::{Deref, DerefMut};

/// Makes any `'static` type [`Trace`](trait@crate::Trace), as one that holds no `Gc`.
///
/// It is `#[trace(skip)]` for where there is no field to put that on. The heap does not know what
/// the value owns. A skipped field can [say so](macro@crate::Trace#traceskip-owned_bytes--), or see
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
/// It compares and hashes as its value does, so a map with `Leaf<K>` keys is looked up by `&K`. Where Rust cannot
/// infer which of the two is meant, name it, as in `map.range::<Leaf<K>, _>(..)`.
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
