//! A map whose entries live as long as their keys.

#![deny(unsafe_code)]

use super::table::TableRef;
use crate::{
    heap::{Admits, Mode, Mutator, or_panic},
    object::{Gc, Role, Trace},
    sizing::OutOfMemory,
};

/// A map whose keys are objects, compared by identity, and whose entries live only as long as their keys.
///
/// An entry keeps its value alive while both the map and the key are reachable. It never keeps its key alive, even if
/// the value points to the key. A key that is revived for [finalization](crate::FinalizationQueue) keeps its entry. A
/// `WeakMap` is a pointer to a table in the heap, so its copies are the same map.
///
/// Each value is stored as an object of its own. So a value that is replaced or removed can still be borrowed, and a
/// later collection drops it.
///
/// ```
/// use tenure::{Heap, WeakMap};
///
/// Heap::new().enter(|mc| {
///     let (names, key) = (WeakMap::new(mc), mc.alloc(1u8));
///     names.insert(mc, key, "kept");
///     names.insert(mc, mc.alloc(2u8), "lost");
///     let kept = mc.root((names, key));
///     mc.collect();
///     let (names, key) = kept.get(mc);
///     assert_eq!((names.get(mc, key), names.len(mc)), (Some("kept"), 1));
/// });
/// ```
#[repr(transparent)]
pub struct WeakMap<'gc, K: ?Sized, V>(pub(crate) TableRef<'gc, K, V>);

impl<'gc, K: ?Sized, V> WeakMap<'gc, K, V> {
    /// Makes an empty map.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// assert!(WeakMap::<str, u32>::new(mc).is_empty(mc));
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
    ///     assert!((0..1 << 20).any(|_| WeakMap::<str, u32>::try_new(mc).is_err()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_new<M: Mode>(mc: &'gc Mutator<M>) -> Result<Self, OutOfMemory> {
        TableRef::new(mc, Role::Ephemeron).map(Self)
    }

    /// Sets the value for `key`, and returns the previous value, if there was one.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does. The map is then unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (marks, key) = (WeakMap::new(mc), mc.alloc_str("key"));
    /// assert_eq!(marks.insert(mc, key, 1), None);
    /// assert_eq!(marks.insert(mc, key, 2), Some(&1));
    /// # });
    /// ```
    #[track_caller]
    pub fn insert<M: Admits<V>>(self, mc: &'gc Mutator<M>, key: Gc<'gc, K>, value: V) -> Option<&'gc V>
    where
        V: Trace,
    {
        or_panic(self.try_insert(mc, key, value))
    }

    /// Like [`insert`](Self::insert), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The map is unchanged, and the value is dropped, now or by a collection.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (marks, key) = (WeakMap::new(mc), mc.alloc_str("key"));
    ///     let refused = (0..).find(|&mark| marks.try_insert(mc, key, mark).is_err()).unwrap();
    ///     assert_eq!(marks.get(mc, key), Some(refused - 1));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_insert<M: Admits<V>>(
        self,
        mc: &'gc Mutator<M>,
        key: Gc<'gc, K>,
        value: V,
    ) -> Result<Option<&'gc V>, OutOfMemory>
    where
        V: Trace,
    {
        let value = mc.try_alloc(value)?;
        let mut table = self.0.lock(mc);
        let old = table.find_object(key);
        table.insert(mc, Gc::identity_hash(key), key, Some(value))?;
        let old_value = old.and_then(|old| old.value());
        old.into_iter().for_each(|old| table.remove(old));
        Ok(old_value.map(Gc::as_ref))
    }

    /// Returns the value for `key`, and first inserts `value` if the key has none. Otherwise `value` is dropped.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does. The map is then unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (marks, key) = (WeakMap::new(mc), mc.alloc_str("key"));
    /// assert_eq!(*marks.get_or_insert(mc, key, 1), 1);
    /// assert_eq!(*marks.get_or_insert(mc, key, 2), 1);
    /// # });
    /// ```
    #[track_caller]
    pub fn get_or_insert<M: Admits<V>>(self, mc: &'gc Mutator<M>, key: Gc<'gc, K>, value: V) -> &'gc V
    where
        V: Trace,
    {
        or_panic(self.try_get_or_insert(mc, key, value))
    }

    /// Like [`get_or_insert`](Self::get_or_insert), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The map is unchanged, and the value is dropped, now or by a collection.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (marks, keys) = (WeakMap::new(mc), Vec::from_iter((0..20_000).map(|number| mc.alloc(number))));
    ///     assert!(keys.iter().any(|&key| marks.try_get_or_insert(mc, key, 1).is_err()));
    ///     assert_eq!(*marks.try_get_or_insert(mc, keys[0], 2).unwrap(), 1);
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_get_or_insert<M: Admits<V>>(
        self,
        mc: &'gc Mutator<M>,
        key: Gc<'gc, K>,
        value: V,
    ) -> Result<&'gc V, OutOfMemory>
    where
        V: Trace,
    {
        self.try_get_or_insert_with(mc, key, || Ok(value))
    }

    /// Returns the value for `key`, and first inserts what `make` returns if the key has none.
    ///
    /// `make` may use the map. If it, or another thread, gives `key` a value meanwhile, that value is returned instead.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does. Nothing is inserted then.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (word_counts, text) = (WeakMap::new(mc), mc.alloc_str("to be cached"));
    /// assert_eq!(*word_counts.get_or_insert_with(mc, text, || text.split(' ').count()), 3);
    /// assert_eq!(*word_counts.get_or_insert_with(mc, text, || unreachable!()), 3);
    /// # });
    /// ```
    #[track_caller]
    pub fn get_or_insert_with<M: Admits<V>>(
        self,
        mc: &'gc Mutator<M>,
        key: Gc<'gc, K>,
        make: impl FnOnce() -> V,
    ) -> &'gc V
    where
        V: Trace,
    {
        or_panic(self.try_get_or_insert_with(mc, key, || Ok(make())))
    }

    /// Like [`get_or_insert_with`](Self::get_or_insert_with), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `make` fails, or the heap has no room for its value. Nothing is inserted then, and the value is dropped, now
    /// or by a collection.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let (repeats, text) = (WeakMap::new(mc), mc.alloc_str("text"));
    ///     let repeat = |times| repeats.try_get_or_insert_with(mc, text, || mc.try_alloc_str(&text.repeat(times)));
    ///     assert!(repeat(1 << 18).is_err());
    ///     assert_eq!(&**repeat(2).unwrap(), "texttext");
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    pub fn try_get_or_insert_with<M: Admits<V>>(
        self,
        mc: &'gc Mutator<M>,
        key: Gc<'gc, K>,
        make: impl FnOnce() -> Result<V, OutOfMemory>,
    ) -> Result<&'gc V, OutOfMemory>
    where
        V: Trace,
    {
        if let Some(value) = self.get_ref(mc, key) {
            return Ok(value);
        }
        let value = mc.try_alloc(make()?)?;
        let mut table = self.0.lock(mc);
        let found = table.find_object(key).and_then(|entry| entry.value());
        if found.is_none() {
            table.insert(mc, Gc::identity_hash(key), key, Some(value))?;
        }
        Ok(Gc::as_ref(found.unwrap_or(value)))
    }

    /// Returns a clone of the value for `key`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (marks, key) = (WeakMap::new(mc), mc.alloc_str("key"));
    /// marks.insert(mc, key, 1);
    /// assert_eq!(marks.get(mc, key), Some(1));
    /// assert_eq!(marks.get(mc, mc.alloc_str("key")), None); // equal, but another object
    /// # });
    /// ```
    pub fn get<M: Mode>(self, mc: &'gc Mutator<M>, key: Gc<'gc, K>) -> Option<V>
    where
        V: Clone + 'gc,
    {
        self.get_ref(mc, key).cloned()
    }

    /// Borrows the value for `key`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (visits, key) = (WeakMap::new(mc), mc.alloc_str("key"));
    /// visits.insert(mc, key, GcCell::new(0));
    /// visits.get_ref(mc, key).unwrap().set(1);
    /// assert_eq!(visits.get_ref(mc, key).unwrap().get(), 1);
    /// # });
    /// ```
    pub fn get_ref<M: Mode>(self, mc: &'gc Mutator<M>, key: Gc<'gc, K>) -> Option<&'gc V> {
        self.0.lock(mc).find_object(key)?.value().map(Gc::as_ref)
    }

    /// Whether `key` has a value.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (seen, key) = (WeakMap::new(mc), mc.alloc_str("key"));
    /// seen.insert(mc, key, ());
    /// assert!(seen.contains_key(mc, key) && !seen.contains_key(mc, mc.alloc_str("other")));
    /// # });
    /// ```
    pub fn contains_key<M: Mode>(self, mc: &'gc Mutator<M>, key: Gc<'gc, K>) -> bool {
        self.0.lock(mc).find_object(key).is_some()
    }

    /// Removes the entry for `key`, and returns its value.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (marks, key) = (WeakMap::new(mc), mc.alloc_str("key"));
    /// marks.insert(mc, key, 1);
    /// assert_eq!((marks.remove(mc, key), marks.remove(mc, key)), (Some(&1), None));
    /// # });
    /// ```
    pub fn remove<M: Mode>(self, mc: &'gc Mutator<M>, key: Gc<'gc, K>) -> Option<&'gc V> {
        let mut table = self.0.lock(mc);
        let entry = table.find_object(key)?;
        let value = entry.value();
        table.remove(entry);
        value.map(Gc::as_ref)
    }

    /// Iterates over a snapshot of the entries, in no particular order. The map may be changed during the iteration.
    ///
    /// While an [incremental collection](crate::Heap#generations) is under way, the snapshot leaves out an entry whose
    /// key has been found unreachable. The entry appears again if [finalization](crate::FinalizationQueue) revives the
    /// key.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let marks = WeakMap::new(mc);
    /// marks.insert(mc, mc.alloc('a'), 1);
    /// assert!(marks.iter(mc).map(|(key, mark)| (*key, *mark)).eq([('a', 1)]));
    /// # });
    /// ```
    pub fn iter<M: Mode>(
        self,
        mc: &'gc Mutator<M>,
    ) -> impl ExactSizeIterator<Item = (Gc<'gc, K>, &'gc V)> + use<'gc, K, V, M>
    where
        V: 'gc,
    {
        self.0.lock(mc).read_visible(mc, |entry| entry.key().zip(entry.value().map(Gc::as_ref))).into_iter()
    }

    /// Removes the entries for which `keep` returns false.
    ///
    /// `keep` is called for each entry that [`iter`](Self::iter) would yield at the start, and may use the map or
    /// panic.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (marks, low, high) = (WeakMap::new(mc), mc.alloc_str("low"), mc.alloc_str("high"));
    /// marks.insert(mc, low, 1);
    /// marks.insert(mc, high, 9);
    /// marks.retain(mc, |_, &mark| mark > 5);
    /// assert_eq!((marks.get(mc, low), marks.get(mc, high)), (None, Some(9)));
    /// # });
    /// ```
    pub fn retain<M: Mode>(self, mc: &'gc Mutator<M>, mut keep: impl FnMut(Gc<'gc, K>, &'gc V) -> bool)
    where
        V: 'gc,
    {
        for (key, _) in self.iter(mc).filter(|&(key, value)| !keep(key, value)) {
            self.remove(mc, key);
        }
    }

    /// Removes every entry.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let marks = WeakMap::new(mc);
    /// marks.insert(mc, mc.alloc_str("key"), 1);
    /// marks.clear(mc);
    /// assert!(marks.is_empty(mc));
    /// # });
    /// ```
    pub fn clear<M: Mode>(self, mc: &'gc Mutator<M>) {
        self.0.lock(mc).clear();
    }

    /// Shrinks the map's storage to suit its entries, if the heap has room for the new storage.
    ///
    /// A program need not call this. Collections free the entries of dead keys, and a major collection shrinks a map
    /// that has stayed mostly empty.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let marks = mc.root(WeakMap::<u32, u8>::new(mc));
    /// let mut keys = mc.root(Vec::from_iter((0..1000u32).map(|number| mc.alloc(number))));
    /// keys.get_ref(mc).iter().for_each(|&key| _ = marks.get(mc).insert(mc, key, 1));
    /// keys.get_mut(mc).truncate(400);
    /// mc.collect();
    /// let before = mc.stats().live_bytes;
    /// marks.get(mc).shrink_to_fit(mc);
    /// mc.collect();
    /// assert!(mc.stats().live_bytes < before);
    /// # });
    /// ```
    pub fn shrink_to_fit<M: Mode>(self, mc: &'gc Mutator<M>) {
        self.0.lock(mc).shrink_to_fit(mc);
    }

    /// The number of entries. An entry with an unreachable key counts until a collection has removed it.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let marks = mc.root(WeakMap::<str, u32>::new(mc));
    /// marks.get(mc).insert(mc, mc.alloc_str("unreachable"), 1);
    /// assert_eq!(marks.get(mc).len(mc), 1);
    /// mc.collect();
    /// assert_eq!(marks.get(mc).len(mc), 0);
    /// # });
    /// ```
    pub fn len<M: Mode>(self, mc: &'gc Mutator<M>) -> usize {
        self.0.lock(mc).len()
    }

    /// Whether there are no entries.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let marks = WeakMap::new(mc);
    /// assert!(marks.is_empty(mc));
    /// marks.insert(mc, mc.alloc_str("key"), 1);
    /// assert!(!marks.is_empty(mc));
    /// # });
    /// ```
    pub fn is_empty<M: Mode>(self, mc: &'gc Mutator<M>) -> bool {
        self.len(mc) == 0
    }

    /// Whether both are the same map.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let marks = WeakMap::<str, u32>::new(mc);
    /// let copy = marks;
    /// assert!(marks.ptr_eq(copy) && !marks.ptr_eq(WeakMap::new(mc)));
    /// # });
    /// ```
    pub fn ptr_eq(self, other: Self) -> bool {
        self.0.ptr_eq(other.0)
    }
}
