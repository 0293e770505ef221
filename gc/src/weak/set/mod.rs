//! A set of objects, found by their values, that does not keep them.

mod by_hash;
mod by_value;

use super::{
    entry::Entry,
    table::{Table, TableRef},
};
use crate::{
    heap::{Admits, Mode, Mutator, or_panic},
    object::{Gc, Leaf, Role},
    sizing::OutOfMemory,
};
use std::hash::RandomState;

/// A set of objects that are looked up by value and are not kept alive: an interning table.
///
/// An object leaves the set when a [`Weak`](crate::Weak) pointer to it would be cleared. A `WeakSet` is a pointer to a
/// table in the heap, so its copies are the same set. `Hash`, `Eq` and the hasher run with no lock held, so they may
/// themselves use the set, or panic.
///
/// `S` is the [hasher](Self::with_hasher). If the members cache their own hashes, look them up with
/// [`find`](Self::find).
///
/// ```
/// use tenure::{Gc, Heap, WeakSet};
///
/// Heap::new().enter(|mc| {
///     let strings = WeakSet::new(mc);
///     let intern = |text: &str| strings.get_or_insert_with(mc, text, || mc.alloc_str(text));
///     assert!(Gc::ptr_eq(intern("same"), intern("same")));
///     let strings = mc.root(strings);
///     mc.collect();
///     assert!(strings.get(mc).is_empty(mc));
/// });
/// ```
#[repr(transparent)]
pub struct WeakSet<'gc, T: ?Sized, S = RandomState>(pub(crate) TableRef<'gc, T, (), S>);

impl<'gc, T: ?Sized> WeakSet<'gc, T> {
    /// Makes an empty set.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// assert!(WeakSet::<str>::new(mc).is_empty(mc));
    /// # });
    /// ```
    #[track_caller]
    pub fn new<M: Mode>(mc: &'gc Mutator<M>) -> Self {
        or_panic(Self::try_new(mc))
    }

    /// Like [`new`](Self::new), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert!((0..1 << 20).any(|_| WeakSet::<str>::try_new(mc).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_new<M: Mode>(mc: &'gc Mutator<M>) -> Result<Self, OutOfMemory> {
        // SAFETY: a `RandomState` is `Send` and `Sync`, so every mode admits it.
        unsafe { TableRef::with_hasher(mc, Role::Weak, RandomState::new()) }.map(Self)
    }
}

impl<'gc, T: ?Sized, S> WeakSet<'gc, T, S> {
    /// Makes an empty set that hashes values with `hasher`. The hasher is stored in the heap, so the heap's mode must
    /// [admit](Admits) it.
    ///
    /// A set that is only used [by hash](Self::find) needs no hasher, and can be given `()`.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// use std::hash::{BuildHasherDefault, DefaultHasher};
    ///
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::with_hasher(mc, BuildHasherDefault::<DefaultHasher>::new());
    /// symbols.get_or_insert(mc, mc.alloc_str("name"));
    /// assert!(symbols.contains(mc, "name"));
    /// # });
    /// ```
    #[track_caller]
    pub fn with_hasher<M: Admits<Leaf<S>>>(mc: &'gc Mutator<M>, hasher: S) -> Self
    where
        S: 'static,
    {
        or_panic(Self::try_with_hasher(mc, hasher))
    }

    /// Like [`with_hasher`](Self::with_hasher), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     assert!((0..1 << 20).any(|_| WeakSet::<str, ()>::try_with_hasher(mc, ()).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_with_hasher<M: Admits<Leaf<S>>>(mc: &'gc Mutator<M>, hasher: S) -> Result<Self, OutOfMemory>
    where
        S: 'static,
    {
        // SAFETY: the mode admits the hasher.
        unsafe { TableRef::with_hasher(mc, Role::Weak, hasher) }.map(Self)
    }

    /// The set's hasher. Use it to compute the hash for [`find`](Self::find), if the member was inserted by value.
    ///
    /// ```
    /// # use tenure::*;
    /// use std::hash::BuildHasher;
    ///
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// symbols.get_or_insert(mc, mc.alloc_str("name"));
    /// assert!(symbols.find(mc, symbols.hasher().hash_one("name"), |member| member == "name").is_some());
    /// # });
    /// ```
    pub fn hasher(&self) -> &S {
        self.0.hasher()
    }

    /// Iterates over a snapshot of the members, in no particular order. The set may be changed during the iteration.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let numbers = WeakSet::<u32>::new(mc);
    /// for number in [1, 2, 2] {
    ///     numbers.get_or_insert(mc, mc.alloc(number));
    /// }
    /// assert_eq!(numbers.iter(mc).map(|number| *number).sum::<u32>(), 3);
    /// # });
    /// ```
    pub fn iter<M: Mode>(self, mc: &'gc Mutator<M>) -> impl ExactSizeIterator<Item = Gc<'gc, T>> + use<'gc, T, S, M> {
        self.0.lock(mc).read_visible(mc, Entry::key).into_iter()
    }

    /// Removes the members for which `keep` returns false.
    ///
    /// `keep` is called for each member that [`iter`](Self::iter) would yield at the start, and may use the set or
    /// panic. No member is hashed or compared, so this also works for a set that has no hasher.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let numbers = WeakSet::<u32>::new(mc);
    /// numbers.insert(mc, mc.alloc(1));
    /// numbers.insert(mc, mc.alloc(9));
    /// numbers.retain(mc, |number| *number > 5);
    /// assert!(!numbers.contains(mc, &1) && numbers.contains(mc, &9));
    /// # });
    /// ```
    pub fn retain<M: Mode>(self, mc: &'gc Mutator<M>, mut keep: impl FnMut(Gc<'gc, T>) -> bool) {
        let members = self.0.lock(mc).read_visible(mc, |entry| Some((entry.cell.hash, entry.key()?)));
        for (hash, member) in members.into_iter().filter(|&(_, member)| !keep(member)) {
            remove_member(&mut self.0.lock(mc), mc, hash, member);
        }
    }

    /// Removes every member.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// symbols.get_or_insert(mc, mc.alloc_str("name"));
    /// symbols.clear(mc);
    /// assert!(symbols.is_empty(mc));
    /// # });
    /// ```
    pub fn clear<M: Mode>(self, mc: &'gc Mutator<M>) {
        self.0.lock(mc).clear();
    }

    /// Shrinks the set's storage to suit its members, if the heap has room for the new storage.
    ///
    /// A program need not call this. Collections free the entries of dead members, and a major collection shrinks a set
    /// that has stayed mostly empty.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let numbers = mc.root(WeakSet::<u32>::new(mc));
    /// let mut kept = mc.root((0..1000).map(|n| numbers.get(mc).get_or_insert(mc, mc.alloc(n))).collect::<Vec<_>>());
    /// kept.get_mut(mc).truncate(400);
    /// mc.collect();
    /// let before = mc.stats().live_bytes;
    /// numbers.get(mc).shrink_to_fit(mc);
    /// mc.collect();
    /// assert!(mc.stats().live_bytes < before);
    /// # });
    /// ```
    pub fn shrink_to_fit<M: Mode>(self, mc: &'gc Mutator<M>) {
        self.0.lock(mc).shrink_to_fit(mc);
    }

    /// The number of members. An unreachable member counts until a collection has removed it.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = mc.root(WeakSet::<str>::new(mc));
    /// symbols.get(mc).get_or_insert(mc, mc.alloc_str("unreachable"));
    /// assert_eq!(symbols.get(mc).len(mc), 1);
    /// mc.collect();
    /// assert_eq!(symbols.get(mc).len(mc), 0);
    /// # });
    /// ```
    pub fn len<M: Mode>(self, mc: &'gc Mutator<M>) -> usize {
        self.0.lock(mc).len()
    }

    /// Whether there are no members.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// assert!(symbols.is_empty(mc));
    /// symbols.get_or_insert(mc, mc.alloc_str("name"));
    /// assert!(!symbols.is_empty(mc));
    /// # });
    /// ```
    pub fn is_empty<M: Mode>(self, mc: &'gc Mutator<M>) -> bool {
        self.len(mc) == 0
    }

    /// Whether both are the same set.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// let copy = symbols;
    /// assert!(symbols.ptr_eq(copy) && !symbols.ptr_eq(WeakSet::new(mc)));
    /// # });
    /// ```
    pub fn ptr_eq(self, other: Self) -> bool {
        self.0.ptr_eq(other.0)
    }
}

/// Removes this very object from under `hash`, and returns it if it was there.
fn remove_member<'gc, T: ?Sized, M: Mode>(
    table: &mut Table<'gc, T, ()>,
    mc: &'gc Mutator<M>,
    hash: u64,
    member: Gc<'gc, T>,
) -> Option<Gc<'gc, T>> {
    let entry = table.find(hash, |entry| entry.visible_key(mc).is_some_and(|key| Gc::ptr_eq(key, member)))?;
    table.remove(entry);
    Some(member)
}
