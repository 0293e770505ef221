//! The maps and sets whose keys can hold a `Gc`. They are [filled last](mod@crate::persist::load#tables).

use super::{
    maps::{read_entries, write_entries},
    use_codec,
};
use crate::{
    container::GcMap,
    heap::Mutator,
    persist::{
        Persist,
        codec::{Codec, Form},
        load::{Linker, Reader},
        modes::InHeap,
        progress::Stopped,
        save::{Finder, Writer},
    },
    platform::Address,
    sizing::OutOfMemory,
};
use serde::{Deserializer, Serializer, de::SeqAccess, ser::SerializeSeq};
use std::hash::{BuildHasher, Hash};

/// A hash table. It is private, so its methods are never the program's. Only `contains` and `insert` hash a key.
pub trait Table<'gc>: Sized + 'gc {
    type Key: Persist<'gc> + Hash;
    type Value: Persist<'gc>;
    /// Whether it can be changed through a shared reference.
    const IS_CELL: bool;

    fn with_room(mc: &'gc Mutator, entries: usize) -> Result<Self, OutOfMemory>;

    /// An empty table that holds this one's place, and has an address.
    fn stand_in(&self, mc: &'gc Mutator) -> Result<Self, OutOfMemory> {
        Self::with_room(mc, 1)
    }

    /// The address of its storage, which stays the same when the table is moved.
    fn address(&self) -> Address;

    /// What it owns outside the heap.
    fn storage_bytes(&self) -> usize {
        0
    }

    fn contains(&self, mc: &'gc Mutator, key: &Self::Key) -> bool;

    /// Returns whether the key was new.
    fn insert(&mut self, mc: &'gc Mutator, key: Self::Key, value: Self::Value) -> Result<bool, OutOfMemory>;

    /// Takes the entries out, in their order.
    fn drain(&mut self, mc: &'gc Mutator) -> Vec<(Self::Key, Self::Value)>;

    /// Lends each entry, in their order.
    ///
    /// # Safety
    /// The table is new, and nothing else refers to its entries meanwhile.
    unsafe fn each(&mut self, visit: &mut dyn FnMut(&mut Self::Key, &mut Self::Value));
}

pub struct Keyed;

/// Each is written as `Type, reach, |map, then| a call of then with an iterator over the entries`.
macro_rules! keyed_maps {
    ($($map:ty, $reach:ty, |$this:ident, $then:ident| $lend:expr;)+) => {$(
        use_codec!(Keyed: [K: Persist<'gc> + Hash + Eq, V: Persist<'gc>, H: BuildHasher + Default + 'static] $map);

        // SAFETY: the reader keeps the keys from the program's code until they are linked, and the linker finds them.
        unsafe impl<'gc, K, V, H> Codec<'gc, $map> for Keyed
        where
            K: Persist<'gc> + Hash + Eq,
            V: Persist<'gc>,
            H: BuildHasher + Default + 'static,
        {
            type Reach = $reach;

            fn find($this: &$map, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
                if Form::of::<(K, V)>().is_blank {
                    finder.progress.count_blank_elements($this.len())?;
                }
                let $then = |entries: &mut dyn Iterator<Item = (&K, &V)>| {
                    for (key, value) in entries {
                        finder.find_in(key)?;
                        finder.find_in(value)?;
                    }
                    Ok(())
                };
                $lend
            }

            fn write<Q: SerializeSeq, S: Serializer>(
                $this: &$map,
                writer: &Writer<'gc, Q>,
                out: S,
            ) -> Result<S::Ok, S::Error> {
                let $then = |entries: &mut dyn Iterator<Item = (&K, &V)>| {
                    let written = entries.map(|(key, value)| (writer.of(key), writer.of(value)));
                    write_entries(($this.len(), false), written, out)
                };
                $lend
            }

            fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
                reader: &mut Reader<'de, 'gc, A>,
                input: D,
            ) -> Result<$map, D::Error> {
                let entries = read_entries(reader, input)?;
                reader.table(entries).map_err(Stopped::in_reading)
            }

            fn link(map: &mut $map, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
                linker.link_table(map)
            }
        }
    )+};
}

#[cfg(feature = "indexmap")]
pub(super) use keyed_maps;

keyed_maps! { GcMap<'gc, K, V, H>, (InHeap<'gc, K>, InHeap<'gc, V>), |map, then| map.lend_all(then); }

impl<'gc, K: Persist<'gc> + Hash + Eq, V: Persist<'gc>, H: BuildHasher + Default + 'static> Table<'gc>
    for GcMap<'gc, K, V, H>
{
    type Key = K;
    type Value = V;
    const IS_CELL: bool = true;

    fn with_room(mc: &'gc Mutator, entries: usize) -> Result<Self, OutOfMemory> {
        let map = Self::default();
        map.try_reserve(mc, entries).map(|()| map)
    }

    fn address(&self) -> Address {
        self.storage_address()
    }

    fn contains(&self, _: &'gc Mutator, key: &K) -> bool {
        self.contains_key(key)
    }

    fn insert(&mut self, mc: &'gc Mutator, key: K, value: V) -> Result<bool, OutOfMemory> {
        self.try_insert(mc, key, value).map(|old| old.is_none())
    }

    fn drain(&mut self, _: &'gc Mutator) -> Vec<(K, V)> {
        self.take_all()
    }

    unsafe fn each(&mut self, visit: &mut dyn FnMut(&mut K, &mut V)) {
        // SAFETY: the table is new.
        unsafe { self.entries_mut() }.iter_mut().flatten().for_each(|(key, value)| visit(key, value));
    }
}
