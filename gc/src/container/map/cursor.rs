//! Walking a [`GcMap`] while it changes.
//!
//! Each entry has a serial number, and a cursor is that of the last entry that it visited. So the map need not know its
//! cursors. A cursor also remembers the entry's position, and searches for the number only if the entry has moved.

use super::{GcMap, index::Index};
use crate::object::{Trace, leaves};
use equivalent::Equivalent;
use std::{
    fmt,
    hash::{BuildHasher, Hash},
    iter,
};

/// A position among the entries of a [`GcMap`], which [`next_entry`](GcMap::next_entry) moves forward.
///
/// A cursor is plain data that borrows nothing, so a script's iterator can keep one across collections, and across any
/// change to the map. It visits each entry once, in order, unless the entry is removed first. That includes entries
/// that are added later. A key that is removed and inserted again is a new entry.
///
/// If a cursor is used on one map and then on another, it continues from an unspecified position.
///
/// ```
/// use std::cell::Cell;
/// use tenure::{Gc, GcMap, Heap, MapCursor, Trace};
///
/// #[derive(Trace)]
/// struct Keys<'gc> {
///     map: Gc<'gc, GcMap<'gc, char, u32>>,
///     cursor: Cell<MapCursor>,
/// }
///
/// impl Keys<'_> {
///     fn next(&self) -> Option<char> {
///         let mut cursor = self.cursor.get();
///         let (key, _) = self.map.next_entry(&mut cursor)?;
///         self.cursor.set(cursor);
///         Some(key)
///     }
/// }
///
/// Heap::new().enter(|mc| {
///     let keys = mc.root(mc.alloc(Keys { map: mc.alloc(GcMap::new()), cursor: Cell::default() }));
///     keys.get(mc).map.extend(mc, [('a', 1), ('b', 2)]);
///     assert_eq!(keys.get(mc).next(), Some('a'));
///     keys.get(mc).map.clear();
///     mc.collect();
///     keys.get(mc).map.insert(mc, 'c', 3);
///     assert_eq!(keys.get(mc).next(), Some('c'));
/// });
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct MapCursor {
    serial: u64,
    position: usize,
}

leaves! { for MapCursor; }

impl MapCursor {
    /// Makes a cursor that is before the first entry of any map.
    ///
    /// ```
    /// # use tenure::*;
    /// assert_eq!(GcMap::<u8, u8>::new().next_entry(&mut MapCursor::new()), None);
    /// ```
    pub const fn new() -> Self {
        Self { serial: 0, position: 0 }
    }

    #[inline]
    fn at(index: Index<'_>, position: usize) -> Self {
        Self { serial: index.serial(position), position }
    }
}

impl<K: Trace, V: Trace, S> GcMap<'_, K, V, S> {
    /// Returns the entry after `cursor`, and moves the cursor past it.
    ///
    /// At the end the cursor stays where it is, so it will still find entries that are added afterwards.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let (map, mut cursor) = (GcMap::new(), MapCursor::new());
    /// map.insert(mc, 'a', 1);
    /// assert_eq!([map.next_entry(&mut cursor), map.next_entry(&mut cursor)], [Some(('a', 1)), None]);
    /// map.insert(mc, 'b', 2);
    /// assert_eq!(map.next_entry(&mut cursor), Some(('b', 2)));
    /// # });
    /// ```
    #[inline]
    pub fn next_entry(&self, cursor: &mut MapCursor) -> Option<(K, V)>
    where
        K: Clone,
        V: Clone,
    {
        self.lend_next(cursor, |key, value| (key.clone(), value.clone()))
    }

    /// Returns a cursor that is just past the entry for `key`, or `None` if there is no such entry.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.extend(mc, [('a', 1), ('b', 2)]);
    /// assert_eq!(map.next_entry(&mut map.cursor_after(&'a').unwrap()), Some(('b', 2)));
    /// assert!(map.cursor_after(&'z').is_none());
    /// # });
    /// ```
    pub fn cursor_after<Q: ?Sized + Hash + Equivalent<K>>(&self, key: &Q) -> Option<MapCursor>
    where
        S: BuildHasher,
    {
        let position = self.lookup(key, |place, _, _| place.position)?;
        Some(MapCursor::at(self.table.index()?, position))
    }

    /// Iterates over clones of the entries, in order. The iterator sees changes that are made to the map meanwhile, as
    /// a [`MapCursor`] does.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let steps = GcMap::new();
    /// steps.insert(mc, 4u32, 0);
    /// for (number, count) in steps.iter().filter(|&(number, _)| number > 1) {
    ///     steps.insert(mc, number / 2, count + 1);
    /// }
    /// assert!(steps.iter().eq([(4, 0), (2, 1), (1, 2)]));
    /// # });
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (K, V)>
    where
        K: Clone,
        V: Clone,
    {
        self.walk(|key, value| (key.clone(), value.clone()))
    }

    /// Iterates over clones of the keys, as [`iter`](Self::iter) does over the entries.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.extend(mc, [('b', 1), ('a', 2)]);
    /// assert_eq!(String::from_iter(map.keys()), "ba");
    /// # });
    /// ```
    pub fn keys(&self) -> impl Iterator<Item = K>
    where
        K: Clone,
    {
        self.walk(|key, _| key.clone())
    }

    /// Iterates over clones of the values, as [`iter`](Self::iter) does over the entries.
    ///
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.extend(mc, [('b', 1), ('a', 2)]);
    /// assert!(map.values().eq([1, 2]));
    /// # });
    /// ```
    pub fn values(&self) -> impl Iterator<Item = V>
    where
        V: Clone,
    {
        self.walk(|_, value| value.clone())
    }

    /// Removes the entries for which `keep` returns false. If the destructor of a removed entry adds entries, they are
    /// kept without a call to `keep`.
    ///
    /// # Panics
    /// If `keep` changes the map.
    ///
    /// # Examples
    /// ```
    /// # use tenure::*;
    /// # Heap::new().enter(|mc| {
    /// let map = GcMap::new();
    /// map.extend(mc, [('a', 1), ('b', 2), ('c', 3)]);
    /// map.retain(|_, value| value % 2 == 1);
    /// assert!(map.keys().eq(['a', 'c']));
    /// # });
    /// ```
    #[track_caller]
    pub fn retain(&self, mut keep: impl FnMut(&K, &V) -> bool) {
        let (mut cursor, last) = (MapCursor::new(), self.table.last_serial());
        while let Some(next) = self.after(cursor).filter(|next| next.serial <= last) {
            cursor = next;
            if self.table.entries.lend(cursor.position, &mut keep) == Some(false)
                && let Some(place) = self.table.index().and_then(|index| index.place_of(cursor.position))
            {
                self.table.remove(place);
            }
        }
    }

    /// What `read` makes of each entry.
    pub(super) fn walk<R>(&self, mut read: impl FnMut(&K, &V) -> R) -> impl Iterator<Item = R> {
        let mut cursor = MapCursor::new();
        iter::from_fn(move || self.lend_next(&mut cursor, &mut read))
    }

    #[inline]
    fn lend_next<R>(&self, cursor: &mut MapCursor, read: impl FnOnce(&K, &V) -> R) -> Option<R> {
        *cursor = self.after(*cursor)?;
        self.table.entries.lend(cursor.position, read)
    }

    #[inline]
    fn after(&self, cursor: MapCursor) -> Option<MapCursor> {
        let index = self.table.index()?;
        Some(MapCursor::at(index, index.position_after(cursor.serial, cursor.position)?))
    }
}

impl<K: Trace + fmt::Debug, V: Trace + fmt::Debug, S> fmt::Debug for GcMap<'_, K, V, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        self.walk(|key, value| _ = map.entry(key, value)).for_each(drop);
        map.finish()
    }
}
