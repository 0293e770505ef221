//! Reading the list of objects.
//!
//! A file names no types. An object is read as the target of the first pointer to it, which [comes
//! earlier](mod@crate::persist::save). If that pointer was in a field that the type no longer has, the object is
//! [buffered](super::buffered) in case a later one points to it.

use super::{
    Linker,
    buffered::{Buffered, Buffering},
    link::{Kind, Object, Unlinked},
};
use crate::{
    config::tunables::OWNED_REPORT_BYTES,
    heap::Mutator,
    object::Trace,
    persist::{
        ErrorKind, Persist,
        codecs::{Pointer, Raw, Table},
        error::Place,
        progress::{MAX_OBJECTS, Progress, Stopped},
    },
    sizing::OutOfMemory,
};
use serde::{
    Deserializer,
    de::{DeserializeSeed, Error, SeqAccess, Visitor},
};
use std::{collections::HashMap, fmt, marker::PhantomData, mem::needs_drop};

pub struct Reader<'de, 'gc, A: SeqAccess<'de>> {
    linker: Linker<'gc>,
    /// The objects that a pointer has named, and that are not read yet.
    awaited: HashMap<u32, Awaited<'de, 'gc, A>>,
    buffered: HashMap<u32, Buffered>,
    /// Buffered objects that are now awaited.
    revived: Vec<(u32, Buffered)>,
    /// What the objects that were made since the last look at the heap's limit own.
    unchecked_bytes: usize,
}

struct Awaited<'de, 'gc, A: SeqAccess<'de>> {
    kind: &'gc Kind<'gc>,
    /// Where the first pointer to it is.
    referrer: Option<Place>,
    read: ReadObject<'de, 'gc, A>,
}

/// Reads an object from its buffer if it has one, or else from the list, unless that has ended.
type ReadObject<'de, 'gc, A> =
    fn(&mut Reader<'de, 'gc, A>, &mut A, Option<Buffered>) -> Result<Option<Raw>, <A as SeqAccess<'de>>::Error>;

impl<'de, 'gc, A: SeqAccess<'de>> Reader<'de, 'gc, A> {
    pub(in crate::persist) fn mc(&self) -> &'gc Mutator {
        self.linker.mc()
    }

    pub(in crate::persist) fn progress(&self) -> &Progress {
        self.linker.progress()
    }

    pub(in crate::persist) fn require_room<T, E: Error>(&self, result: Result<T, OutOfMemory>) -> Result<T, E> {
        self.progress().require_room(result).map_err(Stopped::in_reading)
    }

    /// Makes an object of `parts`. What they own counts against the heap's limit before the next object is read.
    #[inline]
    pub(in crate::persist) fn allocate<T: Trace, P, E: Error>(
        &mut self,
        parts: T,
        allocate: impl FnOnce(&'gc Mutator, T) -> Result<P, OutOfMemory>,
    ) -> Result<P, E> {
        if needs_drop::<T>() {
            self.unchecked_bytes = self.unchecked_bytes.saturating_add(parts.owned_bytes());
        }
        let pointer = self.require_room(allocate(self.mc(), parts))?;
        if self.unchecked_bytes >= OWNED_REPORT_BYTES {
            self.unchecked_bytes = 0;
            self.linker.require_within_limit().map_err(Stopped::in_reading)?;
        }
        Ok(pointer)
    }

    /// An unlinked pointer to the object with this id, which is from now on taken to be a `P`'s target.
    pub(in crate::persist) fn refer_to<P: Pointer<'gc>>(&mut self, id: u64) -> Result<Raw, Stopped> {
        let id = u32::try_from(id)
            .ok()
            .filter(|id| (1..=MAX_OBJECTS).contains(id))
            .ok_or_else(|| self.linker.no_object(id))?;
        match self.linker.object(id).map(|object| object.kind).or_else(|| Some(self.awaited.get(&id)?.kind)) {
            Some(kind) => self.linker.require_type::<P>(id, kind)?,
            None => {
                let referrer = self.progress().place.get();
                self.awaited.insert(id, Awaited { kind: Kind::of::<P>(), referrer, read: read_object::<P, A> });
                if !self.buffered.is_empty() {
                    self.revived.extend(self.buffered.remove_entry(&id));
                }
            }
        }
        Ok(Unlinked::Object(id).raw())
    }

    /// An unlinked weak pointer to a target that was not saved.
    pub(in crate::persist) fn refer_to_unsaved(&self, number: u64) -> Result<Raw, Stopped> {
        self.progress().require_id(number).map(|number| Unlinked::Unsaved(number).raw())
    }

    /// A table of these entries, or its stand-in.
    pub(in crate::persist) fn table<T: Table<'gc>>(&mut self, entries: Vec<(T::Key, T::Value)>) -> Result<T, Stopped> {
        self.linker.add_table(entries)
    }

    fn read_objects(&mut self, list: &mut A) -> Result<(), A::Error> {
        loop {
            while let Some((id, buffered)) = self.revived.pop() {
                self.read_awaited(id, list, Some(buffered))?;
            }
            let id = self.progress().require_id(self.linker.objects.len() as u64 + 1).map_err(Stopped::in_reading)?;
            self.linker.objects.push(None);
            if !self.read_awaited(id, list, None)? {
                self.linker.objects.pop();
                break;
            }
        }
        let Some((&id, awaited)) = self.awaited.iter().min_by_key(|&(id, _)| id) else { return Ok(()) };
        self.progress().place.set(awaited.referrer);
        Err(self.linker.no_object(id.into()).in_reading())
    }

    /// Returns false if the list has ended.
    fn read_awaited(&mut self, id: u32, list: &mut A, buffered: Option<Buffered>) -> Result<bool, A::Error> {
        // It stays awaited while it is read, as it may point to itself.
        let Some(&Awaited { kind, read, .. }) = self.awaited.get(&id) else {
            self.progress().start_object(id, None);
            let buffered = list.next_element_seed(Buffering(self.linker.progress()))?;
            return Ok(buffered.map(|buffered| self.buffered.insert(id, buffered)).is_some());
        };
        self.progress().start_object(id, Some(kind.name));
        let Some(raw) = read(self, list, buffered)? else { return Ok(false) };
        self.awaited.remove(&id);
        self.linker.objects[id as usize - 1] = Some(Object { raw, kind });
        Ok(true)
    }
}

fn read_object<'de, 'gc, P: Pointer<'gc>, A: SeqAccess<'de>>(
    reader: &mut Reader<'de, 'gc, A>,
    list: &mut A,
    buffered: Option<Buffered>,
) -> Result<Option<Raw>, A::Error> {
    let target = Target::<P, A>(reader, PhantomData);
    let pointer = match buffered {
        Some(buffered) => Some(target.deserialize(buffered).map_err(Error::custom)?),
        None => list.next_element_seed(target)?,
    };
    Ok(pointer.map(P::raw))
}

struct Target<'a, 'de, 'gc, P, A: SeqAccess<'de>>(&'a mut Reader<'de, 'gc, A>, PhantomData<P>);

impl<'de, 'gc, P: Pointer<'gc>, A: SeqAccess<'de>> DeserializeSeed<'de> for Target<'_, 'de, 'gc, P, A> {
    type Value = P;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<P, D::Error> {
        P::read_target(self.0, input)
    }
}

/// Reads the list into a new linker. It gives that back, with the unlinked root value.
pub(super) struct Objects<'gc, T>(pub(super) Linker<'gc>, pub(super) PhantomData<T>);

impl<'de, 'gc, T: Persist<'gc>> DeserializeSeed<'de> for Objects<'gc, T> {
    type Value = (T, Linker<'gc>);

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_seq(self)
    }
}

impl<'de, 'gc, T: Persist<'gc>> Visitor<'de> for Objects<'gc, T> {
    type Value = (T, Linker<'gc>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the root value and the objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let (awaited, buffered, revived, unchecked_bytes) = Default::default();
        let mut reader = Reader::<A> { linker: self.0, awaited, buffered, revived, unchecked_bytes };
        reader.progress().start_object(0, None);
        let root = list.next_element_seed(reader.seed())?;
        let root = root.ok_or_else(|| reader.progress().fail(ErrorKind::Mismatch, "it is missing").in_reading())?;
        reader.read_objects(&mut list)?;
        reader.progress().place.set(None);
        Ok((root, reader.linker))
    }
}
