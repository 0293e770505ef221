//! Weak pointers and weak tables, which are saved as a collection would leave them if only the root value were alive.
//!
//! A save has no mutator, and so no [read barrier](crate::tracing::Verdict). It needs none: it follows only keys that it
//! has reached by strong pointers.

use super::{
    maps::{read_entries, write_entries},
    pointers::{ById, Pointer, Raw, target_mut},
    tables::Table,
    use_codec,
};
use crate::{
    heap::Mutator,
    object::{Gc, Leaf},
    persist::{
        ErrorKind, Persist,
        codec::{Codec, Form},
        load::{Linker, Reader},
        modes::{InHeap, Stored},
        progress::Stopped,
        save::{Finder, Writer},
    },
    platform::Address,
    pointer::ByIdentity,
    sizing::OutOfMemory,
    weak::{Weak, WeakMap, WeakSet, entry::Entry, table::TableRef},
};
use serde::{Deserialize, Deserializer, Serializer, de::SeqAccess, ser::SerializeSeq};
use std::{
    any::type_name,
    hash::{BuildHasher, Hash},
};

/// Writes the id of a saved target. Other targets get negative numbers, as pointers to two of them stay unequal.
pub struct WeakId;

use_codec!(WeakId: [T: ?Sized + 'gc] Weak<'gc, T> where [Gc<'gc, T>: Pointer<'gc>]);

// SAFETY: the pointer is unlinked until the linker replaces it.
unsafe impl<'gc, T: ?Sized + 'gc> Codec<'gc, Weak<'gc, T>> for WeakId
where
    Gc<'gc, T>: Pointer<'gc>,
{
    type Reach = <Gc<'gc, T> as Pointer<'gc>>::Reach;

    fn form() -> Form {
        Form { is_identity: true, ..Form::ORDINARY }
    }

    fn find(_: &Weak<'gc, T>, _: &mut Finder<'gc>) -> Result<(), Stopped> {
        Ok(())
    }

    fn write<Q: SerializeSeq, S: Serializer>(
        weak: &Weak<'gc, T>,
        writer: &Writer<'gc, Q>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        let number = match key_of(&weak.0).filter(|&target| writer.saves(target)) {
            Some(target) => writer.require_id(target).map(i64::from),
            None => writer.number_unsaved(weak.0.cell.hash).map(|number| -i64::from(number)),
        };
        out.serialize_i64(number.map_err(Stopped::in_writing)?)
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<Weak<'gc, T>, D::Error> {
        let number = i64::deserialize(input)?;
        let raw = match u64::try_from(number) {
            Ok(id) => reader.refer_to::<Gc<T>>(id),
            Err(_) => reader.refer_to_unsaved(number.unsigned_abs()),
        };
        // SAFETY: what a codec reads is unlinked.
        Ok(Weak(unsafe { Gc::from_ptr(raw.map_err(Stopped::in_reading)?.address.as_ptr()) }))
    }

    fn link(weak: &mut Weak<'gc, T>, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        if !linker.is_linking() {
            return Ok(());
        }
        let unlinked = Address::of(Gc::as_ptr(weak.0));
        let stand_in = linker.stand_in_for_unsaved(unlinked)?;
        let target = match stand_in {
            // SAFETY: it only lends the weak pointer its identity, and is cleared before anything can follow it.
            Some(object) => unsafe { Gc::<T>::from_raw(Raw::at(object.address())) },
            None => linker.target(unlinked)?,
        };
        *weak = linker.progress().require_room(Weak::try_new(linker.mc(), target))?;
        if stand_in.is_some() {
            weak.0.cell.clear();
        }
        Ok(())
    }
}

/// The key, which may be dead, unless the program has been told that it is.
fn key_of<'gc, K: ?Sized, V>(entry: &Entry<'gc, K, V>) -> Option<Gc<'gc, K>> {
    entry.key().filter(|_| !entry.cell.is_condemned())
}

type KeyedEntries<'gc, K, V> = Vec<(Gc<'gc, K>, Gc<'gc, Entry<'gc, K, V>>)>;

/// The keys and entries, copied so that the program's code can run with no lock held.
fn keyed_entries<'gc, K: ?Sized, V, S>(table: TableRef<'gc, K, V, S>) -> KeyedEntries<'gc, K, V> {
    table.lock_as_it_is().entries().filter_map(|entry| Some((key_of(&entry)?, entry))).collect()
}

/// Those whose keys are saved, in the order of the file.
fn saved_entries<'gc, K: ?Sized, V, S, Q: SerializeSeq>(
    table: TableRef<'gc, K, V, S>,
    writer: &Writer<'gc, Q>,
) -> KeyedEntries<'gc, K, V>
where
    Gc<'gc, K>: Pointer<'gc>,
{
    let mut entries = keyed_entries(table);
    entries.retain(|&(key, _)| writer.saves(key));
    entries.sort_by_cached_key(|&(key, _)| writer.id_of(key));
    entries
}

/// The methods of [`Pointer`] that both tables have alike.
macro_rules! table_methods {
    () => {
        fn target_name() -> &'static str {
            type_name::<Self>()
        }

        fn address(self) -> Address {
            Address::of(Gc::as_ptr(self.0.0))
        }

        unsafe fn from_raw(raw: Raw) -> Self {
            // SAFETY: it is the payload of such a table, or is not null and is never followed.
            Self(TableRef(unsafe { Gc::from_ptr(raw.address.as_ptr()) }))
        }

        unsafe fn link_target(mut self, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
            linker.link_table(&mut self)
        }
    };
}

use_codec!(ById: [K: ?Sized + 'gc, V: Persist<'gc>] WeakMap<'gc, K, V> where [Gc<'gc, K>: Pointer<'gc>]);

// SAFETY: the reader keeps the entries aside until they are linked, and the linker finds them.
unsafe impl<'gc, K: ?Sized + 'gc, V: Persist<'gc>> Pointer<'gc> for WeakMap<'gc, K, V>
where
    Gc<'gc, K>: Pointer<'gc>,
{
    type Reach = (<Gc<'gc, K> as Pointer<'gc>>::Reach, InHeap<'gc, V>);

    table_methods!();

    fn find_in_target(self, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        let mut entries = keyed_entries(self.0);
        // The table's own order goes by identity hashes, which would give equal graphs different files.
        entries.sort_by_cached_key(|&(key, _)| finder.id_of(key));
        for (key, entry) in entries {
            entry.value().into_iter().for_each(|value| finder.add_ephemeron(key.address(), value));
        }
        Ok(())
    }

    fn write_target<Q: SerializeSeq, S: Serializer>(self, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        let saved = saved_entries(self.0, writer).into_iter();
        let entries = Vec::from_iter(saved.filter_map(|(key, entry)| Some((key, entry.value()?))));
        let written = entries.iter().map(|(key, value)| (writer.of(key), writer.of(&**value)));
        write_entries((entries.len(), false), written, out)
    }

    fn read_target<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<Self, D::Error> {
        let entries = read_entries(reader, input)?;
        reader.table(entries).map_err(Stopped::in_reading)
    }
}

impl<'gc, K: ?Sized + 'gc, V: Persist<'gc>> Table<'gc> for WeakMap<'gc, K, V>
where
    Gc<'gc, K>: Pointer<'gc>,
{
    type Key = ByIdentity<'gc, K>;
    type Value = V;
    const IS_CELL: bool = true;

    fn with_room(mc: &'gc Mutator, _: usize) -> Result<Self, OutOfMemory> {
        Self::try_new(mc)
    }

    /// Other objects point to the table itself, so it is filled in place.
    fn stand_in(&self, _: &'gc Mutator) -> Result<Self, OutOfMemory> {
        Ok(*self)
    }

    fn address(&self) -> Address {
        Pointer::address(*self)
    }

    fn contains(&self, mc: &'gc Mutator, key: &Self::Key) -> bool {
        self.contains_key(mc, key.0)
    }

    fn insert(&mut self, mc: &'gc Mutator, key: Self::Key, value: V) -> Result<bool, OutOfMemory> {
        self.try_insert(mc, key.0, value).map(|old| old.is_none())
    }

    fn drain(&mut self, _: &'gc Mutator) -> Vec<(Self::Key, V)> {
        unreachable!("a table that is keyed by identity is filled once")
    }

    unsafe fn each(&mut self, visit: &mut dyn FnMut(&mut Self::Key, &mut V)) {
        for (key, entry) in keyed_entries(self.0) {
            // SAFETY: the contract covers the value's object.
            entry.value().into_iter().for_each(|value| visit(&mut ByIdentity(key), unsafe { target_mut(value) }));
        }
    }
}

use_codec! {
    ById: [T: ?Sized + Hash + Eq + 'gc, H: BuildHasher + Default + 'static] WeakSet<'gc, T, H>
        where [Gc<'gc, T>: Pointer<'gc>]
}

// SAFETY: as for `WeakMap`.
unsafe impl<'gc, T: ?Sized + Hash + Eq + 'gc, H: BuildHasher + Default + 'static> Pointer<'gc> for WeakSet<'gc, T, H>
where
    Gc<'gc, T>: Pointer<'gc>,
{
    type Reach = (<Gc<'gc, T> as Pointer<'gc>>::Reach, Stored<Leaf<H>>);

    table_methods!();

    fn find_in_target(self, _: &mut Finder<'gc>) -> Result<(), Stopped> {
        Ok(())
    }

    fn write_target<Q: SerializeSeq, S: Serializer>(self, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        let entries = saved_entries(self.0, writer);
        if entries.iter().any(|(member, entry)| entry.cell.hash != self.hasher().hash_one(&**member)) {
            let message = "a member was inserted under a hash that the set's hasher does not give it, \
                           so it would not be found after loading";
            return Err(writer.progress.fail(ErrorKind::Unsavable, message).in_writing());
        }
        writer.write_each(entries.iter().map(|(member, _)| member), out)
    }

    fn read_target<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<Self, D::Error> {
        let members = reader.read_each(input)?;
        reader.table(members.into_iter().map(|member| (member, ())).collect()).map_err(Stopped::in_reading)
    }
}

impl<'gc, T: ?Sized + Hash + Eq + 'gc, H: BuildHasher + Default + 'static> Table<'gc> for WeakSet<'gc, T, H>
where
    Gc<'gc, T>: Pointer<'gc>,
{
    type Key = Gc<'gc, T>;
    type Value = ();
    const IS_CELL: bool = true;

    fn with_room(mc: &'gc Mutator, _: usize) -> Result<Self, OutOfMemory> {
        Self::try_with_hasher(mc, H::default())
    }

    /// Other objects point to the table itself, so it is filled in place.
    fn stand_in(&self, _: &'gc Mutator) -> Result<Self, OutOfMemory> {
        Ok(*self)
    }

    fn address(&self) -> Address {
        Pointer::address(*self)
    }

    fn contains(&self, mc: &'gc Mutator, member: &Gc<'gc, T>) -> bool {
        WeakSet::contains::<_, T>(*self, mc, member)
    }

    fn insert(&mut self, mc: &'gc Mutator, member: Gc<'gc, T>, (): ()) -> Result<bool, OutOfMemory> {
        let before = self.len(mc);
        self.try_get_or_insert(mc, member).map(|_| self.len(mc) > before)
    }

    fn drain(&mut self, mc: &'gc Mutator) -> Vec<(Gc<'gc, T>, ())> {
        let members = self.iter(mc).map(|member| (member, ())).collect();
        self.clear(mc);
        members
    }

    unsafe fn each(&mut self, visit: &mut dyn FnMut(&mut Gc<'gc, T>, &mut ())) {
        keyed_entries(self.0).into_iter().for_each(|(mut member, _)| visit(&mut member, &mut ()));
    }
}
