//! Looking members up by `Hash` and `Eq`.

#![deny(unsafe_code)]

use super::WeakSet;
use crate::{
    heap::{Mode, Mutator, or_panic},
    object::Gc,
    sizing::OutOfMemory,
};
use std::{
    borrow::Borrow,
    hash::{BuildHasher, Hash},
};

impl<'gc, T: ?Sized, S: BuildHasher> WeakSet<'gc, T, S> {
    /// Returns the member that equals `value`, if there is one.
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
        self.find(mc, self.hasher().hash_one(value), |member| member.borrow() == value)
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

    /// Adds `object` unless a member equals it, and returns whether it was added.
    ///
    /// To get the equal member instead, use [`get_or_insert`](Self::get_or_insert).
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does. The set is then unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (symbols, name) = (WeakSet::<str>::new(mc), mc.alloc_str("name"));
    /// assert!(symbols.insert(mc, name));
    /// assert!(!symbols.insert(mc, name) && !symbols.insert(mc, mc.alloc_str("name")));
    /// # });
    /// ```
    #[track_caller]
    pub fn insert<M: Mode>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> bool
    where
        T: Hash + Eq,
    {
        or_panic(self.try_insert(mc, object))
    }

    /// Like [`insert`](Self::insert), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The set is then unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (set, numbers) = (WeakSet::new(mc), Vec::from_iter((0..20_000).map(|number| mc.alloc(number))));
    ///     assert!(numbers.iter().any(|&number| set.try_insert(mc, number).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_insert<M: Mode>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> Result<bool, OutOfMemory>
    where
        T: Hash + Eq,
    {
        let search = self.search(mc, self.hasher().hash_one(&*object), |member| *member == *object);
        let is_new = search.found.is_none();
        search.or_insert(mc, object).map(|_| is_new)
    }

    /// Returns the member that equals `object`. If there is none, inserts `object` and returns it.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does. The set is then unchanged.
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
        or_panic(self.try_get_or_insert(mc, object))
    }

    /// Like [`get_or_insert`](Self::get_or_insert), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The set is then unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (set, numbers) = (WeakSet::new(mc), Vec::from_iter((0..20_000).map(|number| mc.alloc(number))));
    ///     assert!(numbers.iter().any(|&number| set.try_get_or_insert(mc, number).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_get_or_insert<M: Mode>(self, mc: &'gc Mutator<M>, object: Gc<'gc, T>) -> Result<Gc<'gc, T>, OutOfMemory>
    where
        T: Hash + Eq,
    {
        self.search(mc, self.hasher().hash_one(&*object), |member| *member == *object).or_insert(mc, object)
    }

    /// Returns the member that equals `value`. If there is none, inserts and returns the result of `make`, which should
    /// equal `value`.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does. Nothing is inserted then.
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
    /// If `make` fails, or the heap has no room to add what it made. The set is then unchanged.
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
        self.try_find_or_insert_with(mc, self.hasher().hash_one(value), |member| member.borrow() == value, make)
    }

    /// Removes the member that equals `value`, and returns whether there was one.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// symbols.insert(mc, mc.alloc_str("name"));
    /// assert_eq!((symbols.remove(mc, "name"), symbols.remove(mc, "name")), (true, false));
    /// # });
    /// ```
    pub fn remove<M: Mode, Q>(self, mc: &'gc Mutator<M>, value: &Q) -> bool
    where
        T: Borrow<Q>,
        Q: ?Sized + Hash + Eq,
    {
        self.take(mc, value).is_some()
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
        self.find_and_take(mc, self.hasher().hash_one(value), |member| member.borrow() == value)
    }
}
