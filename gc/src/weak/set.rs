//! A set of objects, found by their values, that does not keep them.

#![deny(unsafe_code)]

use super::{
    entry::Entry,
    table::{Table, TableRef},
};
use crate::{
    cell::GcMutexGuard,
    heap::{Mode, Mutator, or_panic},
    object::{Gc, Role},
    sizing::OutOfMemory,
};
use std::{
    borrow::Borrow,
    hash::{BuildHasher, Hash},
};

/// A set of objects that are looked up by value and are not kept alive: an interning table.
///
/// An object leaves the set when a [`Weak`](crate::Weak) pointer to it would be cleared. A `WeakSet`
/// is a pointer: its copies are the same set. `Hash` and `Eq` may themselves use the set.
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
pub struct WeakSet<'gc, T: ?Sized>(pub(super) TableRef<'gc, T, ()>);

/// The end of a search, with the table still locked.
struct Search<'a, 'gc, T: ?Sized> {
    table: GcMutexGuard<'a, Table<'gc, T, ()>>,
    hash: u64,
    found: Option<Gc<'gc, T>>,
}

impl<'gc, T: ?Sized> WeakSet<'gc, T> {
    /// Makes an empty set.
    ///
    /// # Panics
    /// If there is no room, as [`Mutator::alloc`] does.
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
    /// If there is no room.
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
        TableRef::new(mc, Role::Weak).map(Self)
    }

    /// The member that equals `value`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// let name = symbols.get_or_insert(mc, mc.alloc_str("name"));
    /// assert!(Gc::ptr_eq(symbols.get(mc, "name").unwrap(), name));
    /// # });
    /// ```
    pub fn get<M: Mode, Q>(self, mc: &'gc Mutator<M>, value: &Q) -> Option<Gc<'gc, T>>
    where
        T: Borrow<Q>,
        Q: ?Sized + Hash + Eq,
    {
        self.search(mc, self.hash(mc, value), value).found
    }

    /// Whether a member equals `value`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// symbols.get_or_insert(mc, mc.alloc_str("name"));
    /// assert!(symbols.contains(mc, "name") && !symbols.contains(mc, "other"));
    /// # });
    /// ```
    pub fn contains<M: Mode, Q>(self, mc: &'gc Mutator<M>, value: &Q) -> bool
    where
        T: Borrow<Q>,
        Q: ?Sized + Hash + Eq,
    {
        self.get(mc, value).is_some()
    }

    /// The member that equals `object`, which is `object` itself if there was none.
    ///
    /// # Panics
    /// If there is no room, as [`Mutator::alloc`] does. The set is then unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (symbols, first) = (WeakSet::<str>::new(mc), mc.alloc_str("name"));
    /// symbols.get_or_insert(mc, first);
    /// assert!(Gc::ptr_eq(symbols.get_or_insert(mc, mc.alloc_str("name")), first));
    /// # });
    /// ```
    #[track_caller]
    pub fn get_or_insert<M: Mode>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> Gc<'gc, T>
    where
        T: Hash + Eq,
    {
        or_panic(self.search::<M, T>(mc, self.hash::<M, T>(mc, &object), &object).or_insert(mc, object))
    }

    /// The member that equals `value`. If there is none, it is what `make` returns, which should equal `value`.
    ///
    /// # Panics
    /// If there is no room, as [`Mutator::alloc`] does. Nothing is inserted then.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// let first = symbols.get_or_insert_with(mc, "name", || mc.alloc_str("name"));
    /// assert!(Gc::ptr_eq(symbols.get_or_insert_with(mc, "name", || unreachable!()), first));
    /// # });
    /// ```
    #[track_caller]
    pub fn get_or_insert_with<M: Mode, Q>(
        self,
        mc: &'gc Mutator<M>,
        value: &Q,
        make: impl FnOnce() -> Gc<'gc, T>,
    ) -> Gc<'gc, T>
    where
        T: Borrow<Q>,
        Q: ?Sized + Hash + Eq,
    {
        or_panic(self.try_get_or_insert_with(mc, value, || Ok(make())))
    }

    /// Like [`get_or_insert_with`](Self::get_or_insert_with), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `make` fails, or there is no room to add what it made. The set is then unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let symbols = WeakSet::<str>::new(mc);
    ///     let intern = |text: &str| symbols.try_get_or_insert_with(mc, text, || mc.try_alloc_str(text));
    ///     assert!(intern("short").is_ok() && intern(&"long".repeat(1 << 18)).is_err());
    ///     assert_eq!(symbols.len(mc), 1);
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_get_or_insert_with<M: Mode, Q>(
        self,
        mc: &'gc Mutator<M>,
        value: &Q,
        make: impl FnOnce() -> Result<Gc<'gc, T>, OutOfMemory>,
    ) -> Result<Gc<'gc, T>, OutOfMemory>
    where
        T: Borrow<Q>,
        Q: ?Sized + Hash + Eq,
    {
        let hash = self.hash(mc, value);
        let found = self.search(mc, hash, value).found;
        if let Some(found) = found {
            return Ok(found);
        }
        let object = make()?;
        // `make`, or another thread, may have added it meanwhile.
        self.search(mc, hash, value).or_insert(mc, object)
    }

    /// Removes the member that equals `value`, and returns it.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// symbols.get_or_insert(mc, mc.alloc_str("name"));
    /// assert_eq!(symbols.take(mc, "name").as_deref(), Some("name"));
    /// assert!(symbols.is_empty(mc));
    /// # });
    /// ```
    pub fn take<M: Mode, Q>(self, mc: &'gc Mutator<M>, value: &Q) -> Option<Gc<'gc, T>>
    where
        T: Borrow<Q>,
        Q: ?Sized + Hash + Eq,
    {
        let Search { mut table, hash, found } = self.search(mc, self.hash(mc, value), value);
        let member = Gc::object(found?);
        let entry = table.find(hash, |entry| entry.visible_key(mc).map(Gc::object) == Some(member))?;
        table.remove(entry);
        found
    }

    /// The members that the set has now, in no order. It may be changed while they are read.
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
    pub fn iter<M: Mode>(self, mc: &'gc Mutator<M>) -> impl ExactSizeIterator<Item = Gc<'gc, T>> + use<'gc, T, M> {
        self.0.lock(mc).read_visible(mc, Entry::key).into_iter()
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

    /// Moves the members to the smallest table that suits them, if the heap has room for that.
    ///
    /// A program need not call this. Collections free the entries of dead members, and a major one
    /// shrinks a table that has stayed mostly empty.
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

    /// The number of members, with the dead ones that no collection has removed yet.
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

    fn hash<M: Mode, Q: ?Sized + Hash>(self, mc: &'gc Mutator<M>, value: &Q) -> u64 {
        let hasher = self.0.lock(mc).hasher.clone();
        hasher.hash_one(value)
    }

    /// Compares with the lock released, so the table may change in between. It ends only when, under
    /// the lock, the member that compared equal is still there or no other is left to compare.
    fn search<M: Mode, Q>(&self, mc: &'gc Mutator<M>, hash: u64, value: &Q) -> Search<'_, 'gc, T>
    where
        T: Borrow<Q>,
        Q: ?Sized + Eq,
    {
        let (mut equal, mut unequal) = (None, Vec::new());
        loop {
            let table = self.0.lock(mc);
            let is_open = |member| !unequal.iter().any(|&other| Gc::ptr_eq(member, other));
            let found =
                table.find(hash, |entry| entry.visible_key(mc).is_some_and(is_open)).and_then(|entry| entry.key());
            let Some(member) = found.filter(|&member| equal.is_none_or(|equal| !Gc::ptr_eq(member, equal))) else {
                return Search { table, hash, found };
            };
            drop(table);
            if T::borrow(&member) == value { equal = Some(member) } else { unequal.push(member) }
        }
    }
}

impl<'gc, T: ?Sized> Search<'_, 'gc, T> {
    fn or_insert<M: Mode>(mut self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> Result<Gc<'gc, T>, OutOfMemory> {
        if self.found.is_none() {
            self.table.insert(mc, self.hash, object, None)?;
        }
        Ok(self.found.unwrap_or(object))
    }
}
