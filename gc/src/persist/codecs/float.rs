//! Floats. JSON has no NaN and no infinity, and would write `null`, so a text format gets those as strings.

use super::use_codec;
use crate::persist::{
    codec::Codec,
    load::{Linker, Reader},
    progress::Stopped,
    save::{Finder, Writer},
};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor},
    ser::SerializeSeq,
};
use std::{convert::identity, fmt, marker::PhantomData};

pub struct Float;

struct FromText<T>(PhantomData<T>);

macro_rules! floats {
    ($($float:ident from $convert:expr),+) => {$(
        use_codec!(Float: [] $float);

        // SAFETY: it has no pointers.
        unsafe impl<'gc> Codec<'gc, $float> for Float {
            type Reach = ();

            #[inline]
            fn find(_: &$float, _: &mut Finder<'gc>) -> Result<(), Stopped> {
                Ok(())
            }

            fn write<Q: SerializeSeq, S: Serializer>(
                value: &$float,
                _: &Writer<'gc, Q>,
                out: S,
            ) -> Result<S::Ok, S::Error> {
                if value.is_finite() || !out.is_human_readable() { value.serialize(out) } else { out.collect_str(value) }
            }

            fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
                _: &mut Reader<'de, 'gc, A>,
                input: D,
            ) -> Result<$float, D::Error> {
                if input.is_human_readable() {
                    return input.deserialize_any(FromText::<$float>(PhantomData));
                }
                $float::deserialize(input)
            }

            #[inline]
            fn link(_: &mut $float, _: &mut Linker<'gc>) -> Result<(), Stopped> {
                Ok(())
            }
        }

        impl<'de> Visitor<'de> for FromText<$float> {
            type Value = $float;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(r#"a number, "NaN", "inf" or "-inf""#)
            }

            fn visit_f64<E>(self, number: f64) -> Result<$float, E> {
                Ok($convert(number))
            }

            fn visit_i64<E>(self, number: i64) -> Result<$float, E> {
                Ok(number as $float)
            }

            fn visit_u64<E>(self, number: u64) -> Result<$float, E> {
                Ok(number as $float)
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<$float, E> {
                text.parse().map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
            }

            /// This is how serde_json passes a number if any crate turns on its `arbitrary_precision`.
            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<$float, M::Error> {
                let entry = map.next_entry::<IgnoredAny, String>()?;
                let (_, digits) = entry.ok_or_else(|| Error::invalid_type(Unexpected::Map, &self))?;
                self.visit_str(&digits)
            }
        }
    )+};
}

floats!(f32 from narrow, f64 from identity);

/// The `f32` whose digits a format has read as an `f64`.
fn narrow(number: f64) -> f32 {
    const HALF: u64 = 1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1);
    // The first rounding can land halfway between two. Only the digits tell which of them is nearer.
    if number.to_bits() % (2 * HALF) == HALF {
        number.to_string().parse().unwrap_or(number as f32)
    } else {
        number as f32
    }
}
