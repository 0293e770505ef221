//! Checking at compile time that a heap's mode admits every object that a load can make.
//!
//! A bound `M: Admits<T>` on each pointer would have a recursive type prove it from itself, which rustc does only for
//! auto traits. So each codec names a *reach*: a type that is `Send` if a [`Sendable`] heap admits all that the value can
//! lead to, and `Sync` if a [`Shared`] one does.

use super::{Persist, codec::Codec};
use crate::heap::{Admits, Local, Mode, Sendable, Shared};
use std::marker::PhantomData;

/// Says that a heap of this mode can hold every object that a `T` can reach, so that [`load`](super::load()) can
/// load a `T` into it.
///
/// Only code that is generic over the mode needs to name it.
///
/// ```
/// use tenure::{Gc, Heap, Mutator, persist};
///
/// fn open<'gc, M: persist::AdmitsGraph<'gc, Gc<'gc, str>>>(mc: &'gc Mutator<M>, json: &str) -> Gc<'gc, str> {
///     persist::load(mc, &mut serde_json::Deserializer::from_str(json)).unwrap()
/// }
///
/// Heap::new_shared().enter(|mc| assert_eq!(&*open(mc, r#"{"version": 1, "objects": [1, "a"]}"#), "a"));
/// ```
///
/// # Safety
/// The mode [admits](Admits) each of those objects. Do not implement this trait.
pub unsafe trait AdmitsGraph<'gc, T>: Mode {}

// SAFETY: it admits everything.
unsafe impl<T> AdmitsGraph<'_, T> for Local {}
// SAFETY: that is what a reach being `Send` means.
unsafe impl<'gc, T> AdmitsGraph<'gc, T> for Sendable where Reached<'gc, T>: Send {}
// SAFETY: that is what a reach being `Sync` means.
unsafe impl<'gc, T> AdmitsGraph<'gc, T> for Shared where Reached<'gc, T>: Sync {}

/// The reach of a `T`. It has no bound, so that a field which cannot be saved gets only one error.
#[derive(Debug)]
pub struct Reached<'gc, T>(PhantomData<*mut &'gc ()>, PhantomData<*mut T>);

type ReachOf<'gc, T> = <<T as Persist<'gc>>::__Codec as Codec<'gc, T>>::Reach;

// SAFETY: no value of the type is ever made.
unsafe impl<'gc, T: Persist<'gc>> Send for Reached<'gc, T> where ReachOf<'gc, T>: Send {}
// SAFETY: as for `Send`.
unsafe impl<'gc, T: Persist<'gc>> Sync for Reached<'gc, T> where ReachOf<'gc, T>: Sync {}

/// The part of a reach that stands for putting a `T` in the heap.
pub struct Stored<T: ?Sized>(PhantomData<*mut T>);

// SAFETY: no value of the type is ever made.
unsafe impl<T: ?Sized> Send for Stored<T> where Sendable: Admits<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: ?Sized> Sync for Stored<T> where Shared: Admits<T> {}

/// The reach of an object, or of an element in the heap.
pub(super) type InHeap<'gc, T> = (Stored<T>, Reached<'gc, T>);
