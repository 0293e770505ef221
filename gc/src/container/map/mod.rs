//! A hash map in the collected heap.

mod cursor;
mod entries;
mod group;
mod index;
#[cfg(feature = "serde")]
mod lending;
mod table;

pub use cursor::MapCursor;

use super::Thin;
use crate::{
    heap::{Admits, Mutator, or_panic},
    object::{Gc, PointerMap, Rebind, Trace, Tracer},
    sizing::OutOfMemory,
};
use equivalent::Equivalent;
use index::{Index, Place, ShortHash};
use std::{
    hash::{BuildHasher, Hash, RandomState},
    mem::offset_of,
};
use table::Table;

/// A hash map whose entries are in the collected heap, and stay in the order of their insertion.
///
/// After a change, a [minor collection](crate::Heap#generations) scans only the entries near the write, whereas it
/// would scan all of a `GcRefCell<IndexMap<K, V>>`. The map needs no destructor unless its keys, its values or its
/// hasher do. Removal takes constant time on average, and leaves a gap. Now and then an insertion moves every entry, to
/// close the gaps or to grow the map.
///
/// The map works like a cell: it changes through `&self`, and returns clones instead of references. So it can be
/// changed while it is iterated, and a [`MapCursor`] keeps its position across collections too. Methods that take the
/// mutator may allocate. Entries that are left in the map are dropped when a collection frees its storage.
///
/// ```
/// use tenure::{Gc, GcMap, Heap};
///
/// Heap::new().enter(|mc| {
///     let ages = mc.root(mc.alloc(GcMap::<Gc<str>, u32>::new()));
///     ages.get(mc).insert(mc, mc.alloc_str("Ralph"), 3);
///     ages.get(mc).insert(mc, mc.alloc_str("Ada"), 36);
///     mc.collect();
///     assert_eq!(ages.get(mc).get("Ada"), Some(36));
///     assert_eq!(format!("{:?}", ages.get(mc)), r#"{"Ralph": 3, "Ada": 36}"#);
/// });
/// ```
///
/// # Keys
///
/// A `Gc` key is compared by its target's value, and a [`ByIdentity`](crate::ByIdentity) key by which object it points
/// to. A lookup takes whatever the key can be borrowed as, or any other type that is [`Equivalent`] to the key and has
/// the same hash.
///
/// A key is hashed once, when it is inserted. A collection neither hashes nor compares. If `Hash` and `Eq` disagree, or
/// a key changes, then lookups may miss it, and nothing worse happens.
///
/// # Re-entrancy
///
/// The `Hash` and `Drop` of a key or a value may do anything with the map. `Eq`, `Clone` and `Debug` run while an entry
/// is borrowed, so they may read the map, but changing it panics. The same goes for `Hash` while two maps are being
/// compared. The map stays consistent if any of these panics.
pub struct GcMap<'gc, K, V, S = RandomState> {
    table: Table<'gc, K, V>,
    hasher: S,
}

// SAFETY: the table has every pointer, as a `'static` hasher holds none. The type has no destructor of its own.
unsafe impl<K, V, S: 'static> Trace for GcMap<'_, K, V, S> {
    const POINTERS: PointerMap = PointerMap::NONE.with_field(offset_of!(Self, table), Table::<K, V>::POINTERS);

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        self.table.trace(tracer);
    }
}

// SAFETY: the pointers' lifetime changes, and those in the entries. `Trace` requires the hasher to be `'static`.
unsafe impl<'new, K, V, S> Rebind<'new> for GcMap<'_, K, V, S>
where
    K: Rebind<'new, Output: Sized>,
    V: Rebind<'new, Output: Sized>,
{
    type Output = GcMap<'new, K::Output, V::Output, S>;
}

impl<'gc, K, V> GcMap<'gc, K, V> {
    /// Makes an empty map, without allocating. It has std's hasher, which resists keys that are chosen to collide.
    ///
    /// ```
    /// assert_eq!(tenure::GcMap::<u8, u8>::new().capacity(), 0);
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes an empty map with room for `capacity` entries.
    ///
    /// # Panics
    /// If the heap has no room. [`try_reserve`](Self::try_reserve) on a new map returns an error instead.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// assert_eq!(GcMap::<u8, u8>::with_capacity(mc, 100).capacity(), 100);
    /// # });
    /// ```
    #[track_caller]
    pub fn with_capacity<M: Admits<K> + Admits<V>>(mc: &'gc Mutator<M>, capacity: usize) -> Self
    where
        K: Trace,
        V: Trace,
    {
        let map = Self::new();
        map.reserve(mc, capacity);
        map
    }
}

impl<K, V, S> GcMap<'_, K, V, S> {
    /// Makes an empty map with the given hasher, without allocating.
    ///
    /// ```
    /// use std::hash::{BuildHasherDefault, DefaultHasher};
    ///
    /// let map = tenure::GcMap::<u8, u8, _>::with_hasher(BuildHasherDefault::<DefaultHasher>::new());
    /// assert_eq!(map.get(&1), None);
    /// ```
    pub const fn with_hasher(hasher: S) -> Self {
        Self { table: Table::new(), hasher }
    }

    /// The map's hasher.
    ///
    /// ```
    /// # use {std::hash::BuildHasher, tenure::GcMap};
    /// let map = GcMap::<u8, u8>::new();
    /// let twin = GcMap::<u8, u8>::with_hasher(map.hasher().clone());
    /// assert_eq!(map.hasher().hash_one(1), twin.hasher().hash_one(1));
    /// ```
    pub const fn hasher(&self) -> &S {
        &self.hasher
    }

    /// The number of entries.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.extend(mc, [('a', 1), ('b', 2), ('a', 3)]);
    /// assert_eq!(map.len(), 2);
    /// # });
    /// ```
    #[inline]
    pub fn len(&self) -> usize {
        self.table.index().map_or(0, Index::len)
    }

    /// Whether there are no entries.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// assert!(map.is_empty());
    /// map.insert(mc, 'a', 1);
    /// assert!(!map.is_empty());
    /// # });
    /// ```
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many entries the map can hold before it must allocate. The gaps that removed entries leave are not counted
    /// until the map has reclaimed them.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::with_capacity(mc, 10);
    /// map.insert(mc, 'a', 1);
    /// assert_eq!(map.capacity(), 10);
    /// # });
    /// ```
    pub fn capacity(&self) -> usize {
        self.table.index().map_or(0, |index| index.len() + (index.capacity() - index.used()))
    }
}

impl<'gc, K: Trace, V: Trace, S> GcMap<'gc, K, V, S> {
    /// Makes room for `more` entries, so that inserting them cannot fail unless others are removed meanwhile.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.insert(mc, 'a', 1);
    /// map.reserve(mc, 100);
    /// assert!(map.capacity() >= 101);
    /// # });
    /// ```
    #[track_caller]
    pub fn reserve<M: Admits<K> + Admits<V>>(&self, mc: &'gc Mutator<M>, more: usize) {
        or_panic(self.try_reserve(mc, more));
    }

    /// Like [`reserve`](Self::reserve), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room, or the map would pass 1.8 billion entries. The map is unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::<u8, u8>::new();
    /// assert!(map.try_reserve(mc, usize::MAX).is_err());
    /// assert!(map.try_reserve(mc, 100).is_ok() && map.capacity() >= 100);
    /// # });
    /// ```
    #[track_caller]
    pub fn try_reserve<M: Admits<K> + Admits<V>>(&self, mc: &'gc Mutator<M>, more: usize) -> Result<(), OutOfMemory> {
        self.table.reserve(mc, more)
    }

    /// Moves the entries to storage of just their size.
    ///
    /// A map that has lost most of its entries also shrinks by itself, when a new key is next inserted.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::with_capacity(mc, 100);
    /// map.insert(mc, 'a', 1);
    /// map.shrink_to_fit(mc);
    /// assert_eq!((map.capacity(), map.get(&'a')), (1, Some(1)));
    /// # });
    /// ```
    #[track_caller]
    pub fn shrink_to_fit<M: Admits<K> + Admits<V>>(&self, mc: &'gc Mutator<M>) {
        or_panic(self.try_shrink_to_fit(mc));
    }

    /// Like [`shrink_to_fit`](Self::shrink_to_fit), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room for the new storage. The map is unchanged.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::<u8, u8>::with_capacity(mc, 100);
    /// assert!(map.try_shrink_to_fit(mc).is_ok() && map.capacity() == 0);
    /// # });
    /// ```
    #[track_caller]
    pub fn try_shrink_to_fit<M: Admits<K> + Admits<V>>(&self, mc: &'gc Mutator<M>) -> Result<(), OutOfMemory> {
        self.table.shrink_to_fit(mc)
    }

    /// Drops every entry, and gives up the storage.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.insert(mc, 'a', 1);
    /// map.clear();
    /// assert_eq!((map.len(), map.capacity()), (0, 0));
    /// # });
    /// ```
    #[track_caller]
    pub fn clear(&self) {
        self.table.clear();
    }
}

impl<K: Trace, V: Trace, S: BuildHasher> GcMap<'_, K, V, S> {
    /// Returns a clone of the value for `key`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.insert(mc, mc.alloc_str("one"), 1);
    /// assert_eq!((map.get("one"), map.get("two")), (Some(1), None));
    /// # });
    /// ```
    #[inline]
    pub fn get<Q: ?Sized + Hash + Equivalent<K>>(&self, key: &Q) -> Option<V>
    where
        V: Clone,
    {
        self.lookup(key, |_, _, value| value.clone())
    }

    /// Returns clones of the stored key that equals `key`, and of its value.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (map, one) = (GcMap::new(), mc.alloc_str("one"));
    /// map.insert(mc, one, 1);
    /// assert!(Gc::ptr_eq(map.get_key_value("one").unwrap().0, one));
    /// # });
    /// ```
    #[inline]
    pub fn get_key_value<Q: ?Sized + Hash + Equivalent<K>>(&self, key: &Q) -> Option<(K, V)>
    where
        K: Clone,
        V: Clone,
    {
        self.lookup(key, |_, key, value| (key.clone(), value.clone()))
    }

    /// Whether there is an entry for `key`.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (seen, first, second) = (GcMap::new(), mc.alloc(7), mc.alloc(7));
    /// seen.insert(mc, ByIdentity(first), ());
    /// assert!(seen.contains_key(&ByIdentity(first)) && !seen.contains_key(&ByIdentity(second)));
    /// # });
    /// ```
    #[inline]
    pub fn contains_key<Q: ?Sized + Hash + Equivalent<K>>(&self, key: &Q) -> bool {
        self.lookup(key, |_, _, _| ()).is_some()
    }

    /// Takes out the entry for `key`, and returns its value. The others keep their order.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.extend(mc, [('a', 1), ('b', 2), ('c', 3)]);
    /// assert_eq!((map.remove(&'a'), map.remove(&'a')), (Some(1), None));
    /// assert!(map.keys().eq(['b', 'c']));
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn remove<Q: ?Sized + Hash + Equivalent<K>>(&self, key: &Q) -> Option<V> {
        let (key, value) = self.remove_entry(key)?;
        drop(key);
        Some(value)
    }

    /// Like [`remove`](Self::remove), but returns the key too.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.insert(mc, String::from("one"), 1);
    /// assert_eq!(map.remove_entry("one"), Some((String::from("one"), 1)));
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn remove_entry<Q: ?Sized + Hash + Equivalent<K>>(&self, key: &Q) -> Option<(K, V)> {
        self.table.remove(self.lookup(key, |place, _, _| place)?)
    }

    #[inline(always)]
    fn lookup<Q, R>(&self, key: &Q, read: impl Fn(Place, &K, &V) -> R) -> Option<R>
    where
        Q: ?Sized + Hash + Equivalent<K>,
    {
        // Hashing comes before any look at the table, which it may change.
        let hash = ShortHash::new(self.hasher.hash_one(key));
        self.table.find(hash, move |place, other, value| key.equivalent(other).then(|| read(place, other, value)))
    }
}

impl<'gc, K: Trace + Hash + Eq, V: Trace, S: BuildHasher> GcMap<'gc, K, V, S> {
    /// Stores `value` for `key`, and returns the value that was there.
    ///
    /// A new entry goes last. An existing entry keeps its position and its key, and nothing is allocated for it.
    ///
    /// # Panics
    /// If the heap has no room, as [`Mutator::alloc`] does.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// assert_eq!([map.insert(mc, 'a', 1), map.insert(mc, 'b', 2)], [None, None]);
    /// assert_eq!(map.insert(mc, 'a', 3), Some(1));
    /// assert!(map.iter().eq([('a', 3), ('b', 2)]));
    /// # });
    /// ```
    #[inline]
    #[track_caller]
    pub fn insert<M: Admits<K> + Admits<V>>(&self, mc: &'gc Mutator<M>, key: K, value: V) -> Option<V> {
        or_panic(self.try_insert(mc, key, value))
    }

    /// Like [`insert`](Self::insert), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the heap has no room. The map is unchanged, and the key and the value are dropped.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// Heap::builder().max_heap(1 << 20).build()?.enter(|mc| {
    ///     let map = GcMap::new();
    ///     let refused = (0usize..).find(|&number| map.try_insert(mc, number, ()).is_err());
    ///     assert_eq!(refused, Some(map.len()));
    /// });
    /// # Ok::<(), ConfigError>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn try_insert<M>(&self, mc: &'gc Mutator<M>, key: K, value: V) -> Result<Option<V>, OutOfMemory>
    where
        M: Admits<K> + Admits<V>,
    {
        let hash = ShortHash::new(self.hasher.hash_one(&key));
        let Some(place) = self.table.find(hash, |place, other, _| (key == *other).then_some(place)) else {
            return self.table.push(mc, hash, (key, value)).map(|()| None);
        };
        let old = self.table.replace_value(place, value);
        // If this panicked on the way out, the result would leak.
        drop(key);
        Ok(Some(old))
    }

    /// Inserts each of the items.
    ///
    /// # Panics
    /// If the heap has no room, or if the iterator panics. The items that were inserted by then stay.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let squares = GcMap::new();
    /// squares.extend(mc, (1..=3).map(|n| (n, n * n)));
    /// assert_eq!(squares.get(&3), Some(9));
    /// # });
    /// ```
    #[track_caller]
    pub fn extend<M: Admits<K> + Admits<V>>(&self, mc: &'gc Mutator<M>, items: impl IntoIterator<Item = (K, V)>) {
        // No room is reserved, as the keys may all be the same.
        for (key, value) in items {
            self.insert(mc, key, value);
        }
    }

    /// Like [`extend`](Self::extend), but first makes room for all the items, as if each had a new key.
    ///
    /// # Errors
    /// If the heap has no room. The map is unchanged, unless the iterator changes it or understates its length.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// assert!(map.try_extend(mc, (0..usize::MAX).map(|n| (n, n))).is_err() && map.is_empty());
    /// assert!(map.try_extend(mc, [(1, 2)]).is_ok() && map.len() == 1);
    /// # });
    /// ```
    #[track_caller]
    pub fn try_extend<M: Admits<K> + Admits<V>>(
        &self,
        mc: &'gc Mutator<M>,
        items: impl IntoIterator<Item = (K, V), IntoIter: ExactSizeIterator>,
    ) -> Result<(), OutOfMemory> {
        let mut items = items.into_iter();
        self.try_reserve(mc, items.len())?;
        items.try_for_each(|(key, value)| self.try_insert(mc, key, value).map(drop))
    }
}

impl<K, V, S: Default> Default for GcMap<'_, K, V, S> {
    fn default() -> Self {
        Self::with_hasher(S::default())
    }
}

/// Two maps are equal if they have the same entries, in any order.
impl<K: Trace + Hash + Eq, V: Trace + PartialEq, S: BuildHasher> PartialEq for GcMap<'_, K, V, S> {
    fn eq(&self, other: &Self) -> bool {
        let mut matches = self.walk(|key, value| other.lookup(key, |_, _, theirs| value == theirs));
        self.len() == other.len() && matches.all(|is_equal| is_equal == Some(true))
    }
}

impl<K: Trace + Hash + Eq, V: Trace + Eq, S: BuildHasher> Eq for GcMap<'_, K, V, S> {}

/// Lets a `&str` look up a `Gc<Thin<str>>` key. A `Gc<str>` key needs no such help, as it can be borrowed as a `str`.
impl Equivalent<Gc<'_, Thin<str>>> for str {
    #[inline]
    fn equivalent(&self, key: &Gc<'_, Thin<str>>) -> bool {
        *self == ***key
    }
}

/// Lets a `&[T]` look up a `Gc<Thin<[T]>>` key.
impl<T: Eq> Equivalent<Gc<'_, Thin<[T]>>> for [T] {
    #[inline]
    fn equivalent(&self, key: &Gc<'_, Thin<[T]>>) -> bool {
        *self == ***key
    }
}
