//! Asks a type with serde's traits whether it is an option or a unit, which formats write as `null` or leave out.

use serde::de::{self, Deserializer, Visitor};
use std::{error::Error, fmt};

/// Gives such a type its empty value, and fails for any other.
pub(super) struct Null;

/// It keeps no message, so asking costs nothing.
#[derive(Debug)]
pub(super) struct NotNull;

impl fmt::Display for NotNull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the type is never null")
    }
}

impl Error for NotNull {}

impl de::Error for NotNull {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

impl<'de> Deserializer<'de> for Null {
    type Error = NotNull;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, NotNull> {
        Err(NotNull)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, NotNull> {
        visitor.visit_none()
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, NotNull> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, NotNull> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf newtype_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }
}
