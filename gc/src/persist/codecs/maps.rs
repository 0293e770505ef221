//! How every map is written, and the maps whose keys hold no `Gc`.
//!
//! A compact format gets a map. A text format gets a list of pairs, as JSON's keys are strings and have no order. The
//! exception is a map of std's with `String` keys. Either spelling is read.

use super::{sequences::ListVisitor, use_codec};
use crate::{
    object::Leaf,
    persist::{
        ErrorKind, Persist,
        codec::{Codec, Form, Plain},
        load::{Linker, Reader},
        modes::Reached,
        progress::{Progress, Stopped},
        save::{Finder, Writer},
    },
};
use serde::{
    Deserializer, Serialize, Serializer,
    de::{MapAccess, SeqAccess, Visitor},
    ser::{SerializeMap, SerializeSeq},
};
use std::{
    any::TypeId,
    collections::{BTreeMap, HashMap},
    fmt,
    hash::{BuildHasher, Hash},
    marker::PhantomData,
};

/// Writes `len` entries. `as_map` asks for a map even in a text format.
pub(super) fn write_entries<S: Serializer>(
    (len, as_map): (usize, bool),
    mut entries: impl Iterator<Item = (impl Serialize, impl Serialize)>,
    out: S,
) -> Result<S::Ok, S::Error> {
    if as_map || !out.is_human_readable() {
        let mut map = out.serialize_map(Some(len))?;
        entries.try_for_each(|(key, value)| map.serialize_entry(&key, &value))?;
        return map.end();
    }
    let mut pairs = out.serialize_seq(Some(len))?;
    entries.try_for_each(|pair| pairs.serialize_element(&pair))?;
    pairs.end()
}

pub(super) fn read_entries<'de, 'gc, K: Persist<'gc>, V: Persist<'gc>, A: SeqAccess<'de>, D: Deserializer<'de>>(
    reader: &mut Reader<'de, 'gc, A>,
    input: D,
) -> Result<Vec<(K, V)>, D::Error> {
    let visitor = EntriesVisitor(ListVisitor(reader, PhantomData));
    if input.is_human_readable() { input.deserialize_any(visitor) } else { input.deserialize_map(visitor) }
}

struct EntriesVisitor<'a, 'de, 'gc, K, V, A: SeqAccess<'de>>(ListVisitor<'a, 'de, 'gc, (K, V), A>);

impl<'de, 'gc, K: Persist<'gc>, V: Persist<'gc>, A: SeqAccess<'de>> Visitor<'de>
    for EntriesVisitor<'_, 'de, 'gc, K, V, A>
{
    type Value = Vec<(K, V)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map, or a list of pairs")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, pairs: S) -> Result<Self::Value, S::Error> {
        self.0.visit_seq(pairs)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        self.0.0.gather(|reader| match map.next_key_seed(reader.seed())? {
            Some(key) => Ok(Some((key, map.next_value_seed(reader.seed())?))),
            None => Ok(None),
        })
    }
}

impl Progress {
    pub(in crate::persist) fn duplicate_key(&self) -> Stopped {
        self.fail(ErrorKind::Mismatch, "a map or a set has the same key twice")
    }
}

pub struct PlainKeys;

macro_rules! maps {
    ($([$($generics:tt)*] $map:ty;)+) => {$(
        use_codec!(PlainKeys: [V: Persist<'gc>, $($generics)*] $map);

        // SAFETY: the keys and the hasher, which are the program's code, never see a value.
        unsafe impl<'gc, V: Persist<'gc>, $($generics)*> Codec<'gc, $map> for PlainKeys {
            type Reach = Reached<'gc, V>;

            fn find(map: &$map, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
                if Form::of::<(Leaf<K>, V)>().is_blank {
                    finder.progress.count_blank_elements(map.len())?;
                }
                map.values().try_for_each(|value| finder.find_in(value))
            }

            fn write<Q: SerializeSeq, S: Serializer>(
                map: &$map,
                writer: &Writer<'gc, Q>,
                out: S,
            ) -> Result<S::Ok, S::Error> {
                let has_text_keys = TypeId::of::<K>() == TypeId::of::<String>();
                write_entries((map.len(), has_text_keys), map.iter().map(|(key, value)| (key, writer.of(value))), out)
            }

            fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
                reader: &mut Reader<'de, 'gc, A>,
                input: D,
            ) -> Result<$map, D::Error> {
                let entries = read_entries::<Leaf<K>, V, A, D>(reader, input)?;
                let len = entries.len();
                let map = <$map>::from_iter(entries.into_iter().map(|(key, value)| (key.0, value)));
                if map.len() == len { Ok(map) } else { Err(reader.progress().duplicate_key().in_reading()) }
            }

            fn link(map: &mut $map, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
                map.values_mut().try_for_each(|value| linker.link(value))
            }
        }
    )+};
}

maps! {
    [K: Plain + Hash + Eq, H: BuildHasher + Default + 'static] HashMap<K, V, H>;
    [K: Plain + Ord] BTreeMap<K, V>;
}

#[cfg(feature = "hashbrown")]
maps! { [K: Plain + Hash + Eq, H: BuildHasher + Default + 'static] hashbrown::HashMap<K, V, H>; }
