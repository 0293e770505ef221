//! An object that is kept as the format describes it, until a pointer gives it a type.
//!
//! A library's value type would not do. Each reads back only what its own serializer wrote, or has no way to say whether
//! the format was a text one, on which the layout depends.

use crate::persist::progress::{Progress, Stopped};
use serde::{
    Deserializer,
    de::{
        self, DeserializeSeed, EnumAccess, IntoDeserializer, MapAccess, SeqAccess, VariantAccess, Visitor,
        value::{Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
    forward_to_deserialize_any,
};
use std::fmt;

pub(super) struct Buffered {
    content: Content,
    is_human_readable: bool,
}

enum Content {
    Null,
    Bool(bool),
    Unsigned(u128),
    Signed(i128),
    Float(f64),
    Text(String),
    /// A map's key in text, as which JSON writes numbers and `bool` too.
    Key(String),
    Bytes(Vec<u8>),
    Some(Box<Buffered>),
    List(Vec<Buffered>),
    Map(Vec<(Buffered, Buffered)>),
}

#[derive(Clone, Copy)]
pub(super) struct Buffering<'a>(pub(super) &'a Progress);

impl<'de> DeserializeSeed<'de> for Buffering<'_> {
    type Value = Buffered;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Buffered, D::Error> {
        self.0.require_stack().map_err(Stopped::in_reading)?;
        let is_human_readable = input.is_human_readable();
        Ok(Buffered { content: input.deserialize_any(ContentVisitor(self, is_human_readable))?, is_human_readable })
    }
}

struct ContentVisitor<'a>(Buffering<'a>, bool);

macro_rules! visit_as {
    ($($method:ident($type:ty) => $variant:ident;)+) => {$(
        fn $method<E>(self, value: $type) -> Result<Content, E> {
            Ok(Content::$variant(value.into()))
        }
    )+};
}

impl<'de> Visitor<'de> for ContentVisitor<'_> {
    type Value = Content;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_as! {
        visit_bool(bool) => Bool;
        visit_u64(u64) => Unsigned;
        visit_u128(u128) => Unsigned;
        visit_i64(i64) => Signed;
        visit_i128(i128) => Signed;
        visit_f64(f64) => Float;
        visit_str(&str) => Text;
        visit_bytes(&[u8]) => Bytes;
    }

    fn visit_unit<E>(self) -> Result<Content, E> {
        Ok(Content::Null)
    }

    fn visit_none<E>(self) -> Result<Content, E> {
        Ok(Content::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Content, D::Error> {
        Ok(Content::Some(Box::new(self.0.deserialize(input)?)))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, input: D) -> Result<Content, D::Error> {
        Ok(self.0.deserialize(input)?.content)
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Content, S::Error> {
        let items = std::iter::from_fn(|| items.next_element_seed(self.0).transpose());
        items.collect::<Result<_, _>>().map(Content::List)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Content, M::Error> {
        let mut entries = Vec::new();
        while let Some((mut key, value)) = map.next_entry_seed(self.0, self.0)? {
            if let Content::Text(text) = key.content {
                key.content = Content::Key(text);
            }
            entries.push((key, value));
        }
        Ok(Content::Map(entries))
    }

    fn visit_enum<E: EnumAccess<'de>>(self, input: E) -> Result<Content, E::Error> {
        let (name, content) = input.variant()?;
        let name = Buffered { content: Content::Text(name), is_human_readable: self.1 };
        Ok(Content::Map(vec![(name, content.newtype_variant_seed(self.0)?)]))
    }
}

impl IntoDeserializer<'_> for Buffered {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! parse_keys {
    ($($method:ident => $visit:ident;)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match &self.content {
                Content::Key(text) => visitor.$visit(text.parse().map_err(de::Error::custom)?),
                _ => self.deserialize_any(visitor),
            }
        }
    )+};
}

impl<'de> Deserializer<'de> for Buffered {
    type Error = Error;

    fn is_human_readable(&self) -> bool {
        self.is_human_readable
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.content {
            Content::Null => visitor.visit_unit(),
            Content::Bool(value) => visitor.visit_bool(value),
            Content::Unsigned(value) => match value.try_into() {
                Ok(small) => visitor.visit_u64(small),
                Err(_) => visitor.visit_u128(value),
            },
            Content::Signed(value) => match value.try_into() {
                Ok(small) => visitor.visit_i64(small),
                Err(_) => visitor.visit_i128(value),
            },
            Content::Float(value) => visitor.visit_f64(value),
            Content::Text(text) | Content::Key(text) => visitor.visit_string(text),
            Content::Bytes(bytes) => visitor.visit_byte_buf(bytes),
            Content::Some(content) => visitor.visit_some(*content),
            Content::List(items) => SeqDeserializer::new(items.into_iter()).deserialize_any(visitor),
            Content::Map(entries) => MapDeserializer::new(entries.into_iter()).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.content {
            Content::Null => visitor.visit_none(),
            Content::Some(content) => visitor.visit_some(*content),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // Some libraries for CBOR write its number.
        let from_number = match self.content {
            Content::Unsigned(number) if !self.is_human_readable => number.try_into().ok().and_then(char::from_u32),
            _ => None,
        };
        match from_number {
            Some(letter) => visitor.visit_char(letter),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.content {
            // The spelling of some libraries for CBOR and MessagePack.
            Content::List(items) if items.is_empty() => visitor.visit_unit(),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.content {
            Content::Text(name) | Content::Key(name) => visitor.visit_enum(name.into_deserializer()),
            Content::Map(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entries.into_iter())))
            }
            _ => Err(de::Error::custom("expected a variant: a name, or a map with one key")),
        }
    }

    parse_keys! {
        deserialize_bool => visit_bool;
        deserialize_u8 => visit_u8;
        deserialize_u16 => visit_u16;
        deserialize_u32 => visit_u32;
        deserialize_u64 => visit_u64;
        deserialize_u128 => visit_u128;
        deserialize_i8 => visit_i8;
        deserialize_i16 => visit_i16;
        deserialize_i32 => visit_i32;
        deserialize_i64 => visit_i64;
        deserialize_i128 => visit_i128;
    }

    forward_to_deserialize_any! {
        f32 f64 str string bytes byte_buf seq tuple tuple_struct map struct identifier ignored_any
    }
}
