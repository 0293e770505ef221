//! indexmap's map and set, as [tables](super::tables).

use super::{
    maps::{read_entries, write_entries},
    tables::{Keyed, Table, keyed_maps},
    use_codec,
};
use crate::{
    heap::Mutator,
    object::Trace,
    persist::{
        Persist,
        codec::{Codec, Form},
        load::{Linker, Reader},
        modes::Reached,
        progress::Stopped,
        save::{Finder, Writer},
    },
    platform::Address,
    sizing::OutOfMemory,
};
use indexmap::{IndexMap, IndexSet, map::MutableKeys, set::MutableValues};
use serde::{Deserializer, Serializer, de::SeqAccess, ser::SerializeSeq};
use std::hash::{BuildHasher, Hash};

keyed_maps! {
    IndexMap<K, V, H>, (Reached<'gc, K>, Reached<'gc, V>), |map, then| { then }(&mut map.iter());
}

impl<'gc, K: Persist<'gc> + Hash + Eq, V: Persist<'gc>, H: BuildHasher + Default + 'static> Table<'gc>
    for IndexMap<K, V, H>
{
    type Key = K;
    type Value = V;
    const IS_CELL: bool = false;

    fn with_room(_: &'gc Mutator, entries: usize) -> Result<Self, OutOfMemory> {
        Ok(Self::with_capacity_and_hasher(entries, H::default()))
    }

    fn address(&self) -> Address {
        Address::of(self.as_slice())
    }

    fn storage_bytes(&self) -> usize {
        self.owned_bytes()
    }

    fn contains(&self, _: &'gc Mutator, key: &K) -> bool {
        self.contains_key(key)
    }

    fn insert(&mut self, _: &'gc Mutator, key: K, value: V) -> Result<bool, OutOfMemory> {
        Ok(self.insert(key, value).is_none())
    }

    fn drain(&mut self, _: &'gc Mutator) -> Vec<(K, V)> {
        self.drain(..).collect()
    }

    unsafe fn each(&mut self, visit: &mut dyn FnMut(&mut K, &mut V)) {
        self.iter_mut2().for_each(|(key, value)| visit(key, value));
    }
}

use_codec!(Keyed: [K: Persist<'gc> + Hash + Eq, H: BuildHasher + Default + 'static] IndexSet<K, H>);

// SAFETY: as for the maps.
unsafe impl<'gc, K: Persist<'gc> + Hash + Eq, H: BuildHasher + Default + 'static> Codec<'gc, IndexSet<K, H>> for Keyed {
    type Reach = Reached<'gc, K>;

    fn find(set: &IndexSet<K, H>, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        finder.find_in_each(set.iter())
    }

    fn write<Q: SerializeSeq, S: Serializer>(
        set: &IndexSet<K, H>,
        writer: &Writer<'gc, Q>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        writer.write_each(set.iter(), out)
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<IndexSet<K, H>, D::Error> {
        let keys = reader.read_each(input)?;
        reader.table(keys.into_iter().map(|key| (key, ())).collect()).map_err(Stopped::in_reading)
    }

    fn link(set: &mut IndexSet<K, H>, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        linker.link_table(set)
    }
}

impl<'gc, K: Persist<'gc> + Hash + Eq, H: BuildHasher + Default + 'static> Table<'gc> for IndexSet<K, H> {
    type Key = K;
    type Value = ();
    const IS_CELL: bool = false;

    fn with_room(_: &'gc Mutator, entries: usize) -> Result<Self, OutOfMemory> {
        Ok(Self::with_capacity_and_hasher(entries, H::default()))
    }

    fn address(&self) -> Address {
        Address::of(self.as_slice())
    }

    fn storage_bytes(&self) -> usize {
        self.owned_bytes()
    }

    fn contains(&self, _: &'gc Mutator, key: &K) -> bool {
        self.contains(key)
    }

    fn insert(&mut self, _: &'gc Mutator, key: K, (): ()) -> Result<bool, OutOfMemory> {
        Ok(self.insert(key))
    }

    fn drain(&mut self, _: &'gc Mutator) -> Vec<(K, ())> {
        self.drain(..).map(|key| (key, ())).collect()
    }

    unsafe fn each(&mut self, visit: &mut dyn FnMut(&mut K, &mut ())) {
        for index in 0..self.len() {
            visit(self.get_index_mut2(index).expect("the index is below the length"), &mut ());
        }
    }
}
