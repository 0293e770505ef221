//! The cache. Pointers are moved where they can be, so a hit clones only one.

use crate::workloads::lru::{self, Lru, Map};

/// A pointer to an entry.
pub trait LruEntry: Clone {
    fn create(key: u64, value: &[u8]) -> Self;
    fn key(&self) -> u64;
    fn value(&self) -> &[u8];
    fn replace_prev(&self, prev: Option<Self>) -> Option<Self>;
    fn replace_next(&self, next: Option<Self>) -> Option<Self>;
}

pub struct Peer<E> {
    map: Map<E>,
    head: E,
}

impl<E: LruEntry> Default for Peer<E> {
    fn default() -> Self {
        let head = E::create(0, &[]);
        head.replace_prev(Some(head.clone()));
        head.replace_next(Some(head.clone()));
        Peer { map: Map::default(), head }
    }
}

/// Returns the two pointers that the neighbours had to `entry`.
fn unlink<E: LruEntry>(entry: &E) -> [Option<E>; 2] {
    let prev = entry.replace_prev(None).expect("the ring is closed");
    let next = entry.replace_next(None).expect("the ring is closed");
    [prev.replace_next(Some(next.clone())), next.replace_prev(Some(prev))]
}

/// Gives the new neighbours of `entry` these two pointers to it.
fn link_after<E: LruEntry>(head: &E, entry: &E, [from_prev, from_next]: [Option<E>; 2]) {
    let next = head.replace_next(from_prev).expect("the ring is closed");
    entry.replace_prev(next.replace_prev(from_next));
    entry.replace_next(Some(next));
}

impl<E: LruEntry> Lru for Peer<E> {
    fn get(&mut self, key: u64) -> Option<u64> {
        let entry = self.map.get(&key)?;
        link_after(&self.head, entry, unlink(entry));
        Some(lru::digest(entry.value()))
    }

    fn put(&mut self, key: u64, value: &[u8]) -> usize {
        let entry = E::create(key, value);
        link_after(&self.head, &entry, [Some(entry.clone()), Some(entry.clone())]);
        self.map.insert(key, entry).map_or(0, |old| {
            unlink(&old);
            old.value().len()
        })
    }

    fn evict(&mut self) -> usize {
        let oldest = self.head.replace_prev(None).expect("the ring is closed");
        unlink(&oldest);
        self.map.remove(&oldest.key());
        oldest.value().len()
    }
}

/// `$cell` has a `replace`, as `Cell` has. An entry owns its value as a `Box<[u8]>`, which gets the `$value` attribute.
macro_rules! objects {
    ($(#[derive(Trace $(, $also:ident)?)])? $pointer:ident, $cell:ident $(, #[$value:meta] value)?) => {
        pub mod lru {
            use super::*;
            use $crate::managers::like_rc::lru::{self as body, LruEntry};

            pub type Peer = body::Peer<$pointer<Entry>>;

            $(#[derive(Trace $(, $also)?)])?
            pub struct Entry {
                key: u64,
                $(#[$value])?
                value: Box<[u8]>,
                prev: $cell<Option<$pointer<Entry>>>,
                next: $cell<Option<$pointer<Entry>>>,
            }

            impl LruEntry for $pointer<Entry> {
                fn create(key: u64, value: &[u8]) -> Self {
                    $pointer::new(Entry { key, value: value.into(), prev: $cell::new(None), next: $cell::new(None) })
                }

                fn key(&self) -> u64 {
                    self.key
                }

                fn value(&self) -> &[u8] {
                    &self.value
                }

                fn replace_prev(&self, prev: Option<Self>) -> Option<Self> {
                    self.prev.replace(prev)
                }

                fn replace_next(&self, next: Option<Self>) -> Option<Self> {
                    self.next.replace(next)
                }
            }
        }
    };
}
pub(crate) use objects;
