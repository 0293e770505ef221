//! Writing a struct or a variant in its style.

use super::{Fields, Shape, Style, Visit, Visiting};
use crate::persist::{
    ErrorKind,
    codec::Codec,
    progress::{Progress, Stopped},
    save::Writer,
};
use serde::{
    Serialize, Serializer,
    ser::{SerializeSeq, SerializeStruct, SerializeStructVariant, SerializeTupleStruct, SerializeTupleVariant},
};
use std::marker::PhantomData;

pub(super) fn write<'gc, T: Fields<'gc>, Q: SerializeSeq, S: Serializer>(
    value: &T,
    writer: &Writer<'gc, Q>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let index = value.variant();
    let variant = T::SHAPE.enter(index, &writer.progress, ErrorKind::Unsavable).map_err(Stopped::in_writing)?;
    let mut fields = Visiting { pass: (writer, Output::begin(T::SHAPE, index, out)?), variant, next: 0 };
    value.visit(&mut fields)?;
    fields.pass.1.end()
}

/// A value that is being written.
enum Output<S: Serializer> {
    /// The serializer is taken by the only field.
    Newtype(Option<S>, &'static Shape, usize),
    Tuple(S::SerializeTupleStruct),
    TupleVariant(S::SerializeTupleVariant),
    Struct(S::SerializeStruct),
    StructVariant(S::SerializeStructVariant),
    Done(S::Ok),
}

impl<S: Serializer> Output<S> {
    fn begin(shape: &'static Shape, index: usize, out: S) -> Result<Self, S::Error> {
        let (variant, is_counted) = (&shape.variants[index], !out.is_human_readable());
        let (name, number, label) = (shape.name, index as u32, shape.variant_name(index));
        let len = variant.fields_in(!is_counted).len();
        let mut this = match (variant.style, shape.variant_names) {
            (Style::Unit | Style::Skipped, None) => return out.serialize_unit_struct(name).map(Self::Done),
            (Style::Unit | Style::Skipped, _) => {
                return out.serialize_unit_variant(name, number, label).map(Self::Done);
            }
            (Style::Newtype, _) => return Ok(Self::Newtype(Some(out), shape, index)),
            (Style::Tuple, None) => Self::Tuple(out.serialize_tuple_struct(name, len)?),
            (Style::Tuple, _) => Self::TupleVariant(out.serialize_tuple_variant(name, number, label, len)?),
            (Style::Struct, None) => Self::Struct(out.serialize_struct(name, len)?),
            (Style::Struct, _) => Self::StructVariant(out.serialize_struct_variant(name, number, label, len)?),
        };
        if is_counted {
            this.field(variant.fields[0], &(variant.names().len() as u32))?;
        }
        Ok(this)
    }

    fn field(&mut self, name: &'static str, value: &impl Serialize) -> Result<(), S::Error> {
        match self {
            &mut Self::Newtype(ref mut out, shape, index) => {
                let out = out.take().expect("a newtype has one field");
                *self = Self::Done(match shape.variant_names {
                    None => out.serialize_newtype_struct(shape.name, value)?,
                    Some(names) => out.serialize_newtype_variant(shape.name, index as u32, names[index], value)?,
                });
                Ok(())
            }
            Self::Tuple(out) => out.serialize_field(value),
            Self::TupleVariant(out) => out.serialize_field(value),
            Self::Struct(out) => out.serialize_field(name, value),
            Self::StructVariant(out) => out.serialize_field(name, value),
            Self::Done(_) => unreachable!("the style has no room for another field"),
        }
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        match self {
            Self::Newtype(..) => unreachable!("a newtype has one field"),
            Self::Tuple(out) => out.end(),
            Self::TupleVariant(out) => out.end(),
            Self::Struct(out) => out.end(),
            Self::StructVariant(out) => out.end(),
            Self::Done(done) => Ok(done),
        }
    }
}

impl<'gc, Q: SerializeSeq, S: Serializer> Visit<'gc> for (&Writer<'gc, Q>, Output<S>) {
    type Error = S::Error;

    fn progress(&self) -> &Progress {
        &self.0.progress
    }

    fn field<T, C: Codec<'gc, T>>(&mut self, name: &'static str, value: &T) -> Result<(), S::Error> {
        self.1.field(name, &self.0.with(value, PhantomData::<C>))
    }
}
