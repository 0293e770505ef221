//! Looking members up by a hash and a closure.

#![deny(unsafe_code)]

use super::{WeakSet, remove_member};
use crate::{
    cell::TableGuard,
    heap::{Mode, Mutator, or_panic},
    object::Gc,
    sizing::OutOfMemory,
    weak::{entry::Entry, table::Table},
};
use std::{cell::RefCell, iter};

impl<'gc, T: ?Sized, S> WeakSet<'gc, T, S> {
    /// Returns a member that was inserted under `hash`, and for which `is_match` returns true.
    ///
    /// The set stores each member's hash, and never computes it again. The hash need not fill 64 bits. If you also use
    /// the methods that look up by value, such as [`get`](Self::get), compute it with the set's [hasher](Self::hasher).
    ///
    /// `is_match` is called only for members with exactly that hash. It runs with no lock held, so it may use the set
    /// or panic.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// // Each string starts with its hash.
    /// let strings = WeakSet::<WithTail<u32, u8>, ()>::with_hasher(mc, ());
    /// let name = mc.alloc_with_tail(0x5eed, *b"name");
    /// strings.find_or_insert_with(mc, name.head.into(), |member| member.tail == name.tail, || name);
    /// assert!(strings.find(mc, 0x5eed, |member| member.tail == *b"name").is_some());
    /// assert!(strings.find(mc, 0x5eed, |member| member.tail == *b"other").is_none());
    /// # });
    /// ```
    pub fn find<M: Mode>(self, mc: &'gc Mutator<M>, hash: u64, is_match: impl FnMut(&T) -> bool) -> Option<Gc<'gc, T>> {
        self.search(mc, hash, is_match).found
    }

    /// Returns the member that [`find`](Self::find) would. If there is none, inserts what `make` returns under `hash`,
    /// and returns that.
    ///
    /// `make` runs with no lock held. If it, or another thread, inserts a matching member meanwhile, that member is
    /// returned instead. The set is searched again to find out, so `is_match` may be called twice for one member.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does. Nothing is inserted then.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// let intern = |hash, text| symbols.find_or_insert_with(mc, hash, |member| member == text, || mc.alloc_str(text));
    /// assert!(Gc::ptr_eq(intern(7, "name"), intern(7, "name")));
    /// assert_eq!(&*intern(7, "collision"), "collision");
    /// # });
    /// ```
    #[track_caller]
    pub fn find_or_insert_with<M: Mode>(
        self,
        mc: &'gc Mutator<M>,
        hash: u64,
        is_match: impl FnMut(&T) -> bool,
        make: impl FnOnce() -> Gc<'gc, T>,
    ) -> Gc<'gc, T> {
        or_panic(self.try_find_or_insert_with(mc, hash, is_match, || Ok(make())))
    }

    /// Like [`find_or_insert_with`](Self::find_or_insert_with), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `make` fails, or the heap has no room to add what it made. The set is then unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (symbols, text) = (WeakSet::<str>::new(mc), "long".repeat(1 << 18));
    ///     let result = symbols.try_find_or_insert_with(mc, 7, |member| *member == text, || mc.try_alloc_str(&text));
    ///     assert!(result.is_err() && symbols.is_empty(mc));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_find_or_insert_with<M: Mode>(
        self,
        mc: &'gc Mutator<M>,
        hash: u64,
        mut is_match: impl FnMut(&T) -> bool,
        make: impl FnOnce() -> Result<Gc<'gc, T>, OutOfMemory>,
    ) -> Result<Gc<'gc, T>, OutOfMemory> {
        if let Some(found) = self.find(mc, hash, &mut is_match) {
            return Ok(found);
        }
        let object = make()?;
        // `make`, or another thread, may have added it meanwhile.
        self.search(mc, hash, is_match).or_insert(mc, object)
    }

    /// Removes the member that [`find`](Self::find) gives, and returns it.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let symbols = WeakSet::<str>::new(mc);
    /// symbols.find_or_insert_with(mc, 7, |member| member == "name", || mc.alloc_str("name"));
    /// assert_eq!(symbols.find_and_take(mc, 7, |member| member == "name").as_deref(), Some("name"));
    /// assert!(symbols.is_empty(mc));
    /// # });
    /// ```
    pub fn find_and_take<M: Mode>(
        self,
        mc: &'gc Mutator<M>,
        hash: u64,
        is_match: impl FnMut(&T) -> bool,
    ) -> Option<Gc<'gc, T>> {
        let Search { mut table, found, .. } = self.search(mc, hash, is_match);
        remove_member(&mut table, mc, hash, found?)
    }

    /// Compares with the lock released, so the table may change in between. It ends only when, under
    /// the lock, the member that compared equal is still there or no other is left to compare.
    pub(super) fn search<M: Mode>(
        &self,
        mc: &'gc Mutator<M>,
        hash: u64,
        mut is_match: impl FnMut(&T) -> bool,
    ) -> Search<'_, 'gc, T> {
        let address = |member: Gc<'gc, T>| Gc::as_ptr(member).addr();
        let (mut equal, mut unequal) = (None, Vec::new());
        loop {
            let table = self.0.lock(mc);
            let open = |entry: &Entry<'gc, T, ()>| {
                entry.visible_key(mc).filter(|&member| unequal.binary_search(&address(member)).is_err())
            };
            let found = table.find(hash, |entry| open(entry).is_some()).and_then(|entry| entry.key());
            let Some(first) = found.filter(|&member| equal != Some(address(member))) else {
                return Search { table, hash, found };
            };
            // The first member settles most searches. After that, a pass for each would take quadratic time.
            let others = RefCell::new(Vec::new());
            if !unequal.is_empty() {
                table.find(hash, |entry| {
                    others.borrow_mut().extend(open(entry).filter(|&member| !Gc::ptr_eq(member, first)));
                    false
                });
            }
            drop(table);
            for member in iter::once(first).chain(others.into_inner()) {
                if is_match(&member) {
                    equal = Some(address(member));
                    break;
                }
                unequal.push(address(member));
            }
            unequal.sort_unstable();
        }
    }
}

/// The end of a search, with the table still locked.
pub(super) struct Search<'a, 'gc, T: ?Sized> {
    table: TableGuard<'a, Table<'gc, T, ()>>,
    hash: u64,
    pub(super) found: Option<Gc<'gc, T>>,
}

impl<'gc, T: ?Sized> Search<'_, 'gc, T> {
    pub(super) fn or_insert<M: Mode>(
        mut self,
        mc: &'gc Mutator<M>,
        object: Gc<'gc, T>,
    ) -> Result<Gc<'gc, T>, OutOfMemory> {
        if self.found.is_none() {
            self.table.insert(mc, self.hash, object, None)?;
        }
        Ok(self.found.unwrap_or(object))
    }
}
