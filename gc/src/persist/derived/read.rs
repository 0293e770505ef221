//! Reading a struct or a variant, from its fields by name or by position.

use super::{Chosen, Fields, Style, Variant};
use crate::persist::{
    ErrorKind, Persist,
    codec::Codec,
    load::Reader,
    progress::{Progress, Stopped},
};
use serde::{
    Deserializer,
    de::{DeserializeSeed, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess, VariantAccess, Visitor},
};
use std::{fmt, marker::PhantomData};

pub(super) fn read<'de, 'gc, T: Fields<'gc>, A: SeqAccess<'de>, D: Deserializer<'de>>(
    reader: &mut Reader<'de, 'gc, A>,
    input: D,
) -> Result<T, D::Error> {
    let (name, is_human_readable) = (T::SHAPE.name, input.is_human_readable());
    let visitor = ValueVisitor { reader, index: 0, is_human_readable, value: PhantomData };
    if let Some(names) = T::SHAPE.variant_names {
        return input.deserialize_enum(name, names, visitor);
    }
    let variant = visitor.enter()?;
    let fields = variant.fields_in(is_human_readable);
    match variant.style {
        Style::Unit | Style::Skipped => input.deserialize_unit_struct(name, visitor),
        Style::Newtype => input.deserialize_newtype_struct(name, visitor),
        Style::Tuple => input.deserialize_tuple_struct(name, fields.len(), visitor),
        Style::Struct => input.deserialize_struct(name, fields, visitor),
    }
}

struct ValueVisitor<'a, 'de, 'gc, T, A: SeqAccess<'de>> {
    reader: &'a mut Reader<'de, 'gc, A>,
    /// That of the variant, once it is known.
    index: usize,
    is_human_readable: bool,
    value: PhantomData<T>,
}

impl<'de, 'gc, T: Fields<'gc>, A: SeqAccess<'de>> ValueVisitor<'_, 'de, 'gc, T, A> {
    fn enter<E: Error>(&self) -> Result<&'static Variant, E> {
        T::SHAPE.enter(self.index, self.reader.progress(), ErrorKind::Mismatch).map_err(Stopped::in_reading)
    }

    fn read_from<L: Layout<'de>>(self, layout: L) -> Result<T, L::Error> {
        let variant = self.enter()?;
        T::read(self.index, &mut Input { source: FromFormat(self.reader, layout), variant, index: 0 })
    }
}

impl<'de, 'gc, T: Fields<'gc>, A: SeqAccess<'de>> Visitor<'de> for ValueVisitor<'_, 'de, 'gc, T, A> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a `{}`", T::SHAPE.name)
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        self.read_from(Alone(None::<serde::de::value::UnitDeserializer<E>>))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        self.read_from(Alone(Some(input)))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut values: S) -> Result<T, S::Error> {
        let known = self.enter()?.names().len();
        let saved = if self.is_human_readable { None } else { values.next_element::<u32>()? };
        let len = saved.map_or(known, |saved| saved as usize);
        if len > known {
            let name = T::SHAPE.variant_name(self.index);
            let message = format_args!("the file has {len} fields for `{name}`, which has {known}");
            return Err(self.reader.progress().fail(ErrorKind::Mismatch, message).in_reading());
        }
        self.read_from(ByPosition { values, indices: 0..len })
    }

    fn visit_map<M: MapAccess<'de>>(self, entries: M) -> Result<T, M::Error> {
        let first = usize::from(!self.is_human_readable);
        self.read_from(ByName { entries, first })
    }

    fn visit_enum<E: EnumAccess<'de>>(self, input: E) -> Result<T, E::Error> {
        let names = T::SHAPE.variant_names.unwrap_or_default();
        let (found, content) = input.variant_seed(Name { names, first: 0 })?;
        let index = found.map_err(|name| {
            let message = format_args!("`{}` has no variant `{name}`", T::SHAPE.name);
            self.reader.progress().fail(ErrorKind::Mismatch, message).in_reading()
        })?;
        let this = Self { index, ..self };
        let variant = this.enter()?;
        let fields = variant.fields_in(this.is_human_readable);
        match variant.style {
            Style::Unit | Style::Skipped => content.unit_variant().and_then(|()| this.visit_unit()),
            Style::Newtype => content.newtype_variant_seed(this),
            Style::Tuple => content.tuple_variant(fields.len(), this),
            Style::Struct => content.struct_variant(fields, this),
        }
    }
}

impl<'de, 'gc, T: Fields<'gc>, A: SeqAccess<'de>> DeserializeSeed<'de> for ValueVisitor<'_, 'de, 'gc, T, A> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        self.visit_newtype_struct(input)
    }
}

/// Reads the name or the number of a field or a variant. It gives the index, or else what the file has.
pub(in crate::persist) struct Name {
    pub(in crate::persist) names: &'static [&'static str],
    /// The number of the first name.
    pub(in crate::persist) first: usize,
}

impl<'de> DeserializeSeed<'de> for Name {
    type Value = Result<usize, String>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Name {
    type Value = Result<usize, String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        let index = usize::try_from(number).ok().and_then(|number| number.checked_sub(self.first));
        Ok(index.filter(|&index| index < self.names.len()).ok_or_else(|| number.to_string()))
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        self.visit_bytes(name.as_bytes())
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        let index = self.names.iter().position(|known| known.as_bytes() == name);
        Ok(index.ok_or_else(|| String::from_utf8_lossy(name).into_owned()))
    }
}

/// How a format presents the fields.
trait Layout<'de> {
    type Error: Error;

    /// The index of the field that comes next, if one does.
    fn next(&mut self, names: &'static [&'static str]) -> Result<Option<usize>, Self::Error>;

    /// Its value, unless the fields have ended after all.
    fn value<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Self::Error>;
}

/// One field, or none.
struct Alone<D>(Option<D>);

impl<'de, D: Deserializer<'de>> Layout<'de> for Alone<D> {
    type Error = D::Error;

    fn next(&mut self, names: &'static [&'static str]) -> Result<Option<usize>, D::Error> {
        Ok((self.0.is_some() && !names.is_empty()).then_some(0))
    }

    fn value<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, D::Error> {
        self.0.take().map(|input| seed.deserialize(input)).transpose()
    }
}

struct ByPosition<S> {
    values: S,
    indices: std::ops::Range<usize>,
}

impl<'de, V: SeqAccess<'de>> Layout<'de> for ByPosition<V> {
    type Error = V::Error;

    fn next(&mut self, _: &'static [&'static str]) -> Result<Option<usize>, V::Error> {
        Ok(self.indices.next())
    }

    fn value<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, V::Error> {
        let value = self.values.next_element_seed(seed)?;
        if value.is_none() {
            self.indices = 0..0;
        }
        Ok(value)
    }
}

/// It passes over the fields that the type does not have.
struct ByName<M> {
    entries: M,
    first: usize,
}

impl<'de, M: MapAccess<'de>> Layout<'de> for ByName<M> {
    type Error = M::Error;

    fn next(&mut self, names: &'static [&'static str]) -> Result<Option<usize>, M::Error> {
        loop {
            match self.entries.next_key_seed(Name { names, first: self.first })? {
                Some(Err(_)) => self.entries.next_value::<IgnoredAny>()?,
                found => return Ok(found.and_then(Result::ok)),
            };
        }
    }

    fn value<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, M::Error> {
        self.entries.next_value_seed(seed).map(Some)
    }
}

/// A layout and a reader, with fewer parameters for the derive to name.
pub trait Source<'gc> {
    type Error: Error;

    fn progress(&self) -> &Progress;

    fn next(&mut self, names: &'static [&'static str]) -> Result<Option<usize>, Self::Error>;

    fn value<T, C: Codec<'gc, T>>(&mut self) -> Result<Option<T>, Self::Error>;
}

struct FromFormat<'a, 'de, 'gc, A: SeqAccess<'de>, L>(&'a mut Reader<'de, 'gc, A>, L);

impl<'de, 'gc, A: SeqAccess<'de>, L: Layout<'de>> Source<'gc> for FromFormat<'_, 'de, 'gc, A, L> {
    type Error = L::Error;

    fn progress(&self) -> &Progress {
        self.0.progress()
    }

    fn next(&mut self, names: &'static [&'static str]) -> Result<Option<usize>, L::Error> {
        self.1.next(names)
    }

    fn value<T, C: Codec<'gc, T>>(&mut self) -> Result<Option<T>, L::Error> {
        self.1.value(self.0.seed_with::<T, C>())
    }
}

/// The fields of one value, in the order of the file.
pub struct Input<S> {
    source: S,
    variant: &'static Variant,
    /// That of the field which comes next.
    index: usize,
}

impl<'gc, S: Source<'gc>> Input<S> {
    /// Goes on to the next field, and returns whether there is one.
    pub fn advance(&mut self) -> Result<bool, S::Error> {
        let next = self.source.next(self.variant.names())?;
        Ok(next.map(|index| self.index = index).is_some())
    }

    pub fn index(&mut self) -> usize {
        self.index
    }

    /// For the index of a field or a variant that the type does not have.
    pub fn never(&mut self) -> ! {
        unreachable!("every index is one of the shape's")
    }

    pub fn read<T, C: Codec<'gc, T>, const F: bool>(
        &mut self,
        slot: &mut Option<T>,
        _: Chosen<T, C, F>,
    ) -> Result<(), S::Error> {
        if slot.is_some() {
            return Err(self.mismatch(self.index, "is there twice"));
        }
        let outer = self.variant.enter(self.index, self.source.progress());
        *slot = self.source.value::<T, C>()?;
        self.source.progress().set_field(outer);
        Ok(())
    }

    /// The value of a field that has no default.
    pub fn require<T, C: Codec<'gc, T>, const F: bool>(
        &mut self,
        slot: Option<T>,
        index: usize,
        _: Chosen<T, C, F>,
    ) -> Result<T, S::Error> {
        let missing = || self.mismatch(index, "is missing: if it is new, mark it `#[persist(default)]`");
        slot.or_else(C::absent).ok_or_else(missing)
    }

    pub(in crate::persist) fn only_field<T: Persist<'gc>>(&mut self) -> Result<T, S::Error> {
        let mut slot = None;
        while self.advance()? {
            self.read(&mut slot, Chosen::own())?;
        }
        self.require(slot, 0, Chosen::own())
    }

    #[cold]
    fn mismatch(&self, index: usize, complaint: &str) -> S::Error {
        let message = format_args!("the field `{}` {complaint}", self.variant.names()[index]);
        self.source.progress().fail(ErrorKind::Mismatch, message).in_reading()
    }
}
