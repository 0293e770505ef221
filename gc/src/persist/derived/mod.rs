//! Structs and enums. The derive only lists and moves their fields, and the layout is decided here.
//!
//! They are written as serde's derive writes them, with one addition. In a compact format the fields come after their
//! number, so that a type can gain fields at its end, and so that one which has lost a field is not misread.

mod choice;
mod read;
mod write;

pub use choice::{ByNeither, ByPersist, BySerde, Choose, Chosen};
pub(super) use read::Name;
pub use read::{Input, Source};

use super::{
    codec::{Codec, Form},
    load::{Linker, Reader},
    modes::Reached,
    progress::{Progress, Stopped},
    save::{Finder, Writer},
};
use crate::{object::macro_support::Is, persist::ErrorKind};
use serde::{Deserializer, Serializer, de::SeqAccess, ser::SerializeSeq};
use std::marker::PhantomData;

/// What `#[derive(Persist)]` implements.
///
/// The derive [cannot trust its input](crate::object::macro_support). So all that it calls with a field is an inherent
/// method of a type in these signatures, which takes the field's real type, and a `Codec` for just that type. Each
/// takes `&mut self`, which is the receiver's own type, or a method of the user's trait would be found first.
///
/// # Safety
/// 1. `read` only moves the fields that it gets from `fields` into the value. *The function that gives a default takes
///    no argument.*
/// 2. `link` links each of those fields once. *The derive matches `Self` with no `..`. A type that is not `'static` has one
///    codec that can succeed.*
/// 3. `Reach` has the [`Reached`] of each such field, unless it is `'static`. *The linker's methods take a proof of that.*
pub unsafe trait Fields<'gc>: Sized {
    type Reach;

    const SHAPE: &'static Shape;

    /// The form of the only field, in a struct of the [newtype style](Style::Newtype).
    fn newtype_form() -> Form {
        Form::ORDINARY
    }

    /// The index of the value's variant. A struct counts as one variant.
    fn variant(&self) -> usize;

    /// Passes on each field that is not skipped, in order.
    fn visit<V: Visit<'gc>>(&self, fields: &mut Visiting<'_, V>) -> Result<(), V::Error>;

    fn read<S: Source<'gc>>(variant: usize, fields: &mut Input<S>) -> Result<Self, S::Error>;

    fn link(&mut self, linker: &mut Linker<'gc>) -> Result<(), Stopped>;
}

/// The names in a type.
#[derive(Debug)]
pub struct Shape {
    pub name: &'static str,
    /// A struct has none.
    pub variant_names: Option<&'static [&'static str]>,
    pub variants: &'static [Variant],
}

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub style: Style,
    /// The name under which a compact format has the number of fields, and then those of the fields.
    pub fields: &'static [&'static str],
}

/// How the fields that are not skipped are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Unit,
    Newtype,
    Tuple,
    Struct,
    /// The whole variant is skipped.
    Skipped,
}

impl Variant {
    fn names(&self) -> &'static [&'static str] {
        &self.fields[1..]
    }

    /// What a format is told that the fields are.
    fn fields_in(&self, is_human_readable: bool) -> &'static [&'static str] {
        if is_human_readable { self.names() } else { self.fields }
    }

    /// Makes a named field the place of any error. It returns the place to go back to.
    #[inline]
    fn enter(&self, index: usize, progress: &Progress) -> Option<&'static str> {
        let outer = progress.place.get().and_then(|place| place.field);
        progress.set_field(if self.style == Style::Struct { Some(self.names()[index]) } else { outer })
    }
}

impl Shape {
    fn variant_name(&self, index: usize) -> &'static str {
        self.variant_names.map_or(self.name, |names| names[index])
    }

    /// `kind` is that of the fault if the variant is skipped.
    #[inline]
    fn enter(&self, index: usize, progress: &Progress, kind: ErrorKind) -> Result<&Variant, Stopped> {
        progress.require_stack()?;
        let variant = &self.variants[index];
        if variant.style == Style::Skipped {
            let (name, variant) = (self.name, self.variant_name(index));
            return Err(progress.fail(kind, format_args!("the variant `{name}::{variant}` is marked `skip`")));
        }
        Ok(variant)
    }
}

/// What a pass of a save does with a field.
pub trait Visit<'gc> {
    type Error;

    fn progress(&self) -> &Progress;

    fn field<T, C: Codec<'gc, T>>(&mut self, name: &'static str, value: &T) -> Result<(), Self::Error>;
}

/// A pass over the fields of one value.
pub struct Visiting<'a, V> {
    pass: V,
    variant: &'a Variant,
    next: usize,
}

impl<'gc, V: Visit<'gc>> Visiting<'_, V> {
    #[inline]
    pub fn field<T, C: Codec<'gc, T>, const F: bool>(&mut self, value: &T, _: Chosen<T, C, F>) -> Result<(), V::Error> {
        let outer = self.variant.enter(self.next, self.pass.progress());
        self.pass.field::<T, C>(self.variant.names()[self.next], value)?;
        self.pass.progress().set_field(outer);
        self.next += 1;
        Ok(())
    }
}

impl<'gc> Visit<'gc> for &mut Finder<'gc> {
    type Error = Stopped;

    fn progress(&self) -> &Progress {
        &self.progress
    }

    #[inline]
    fn field<T, C: Codec<'gc, T>>(&mut self, _: &'static str, value: &T) -> Result<(), Stopped> {
        C::find(value, self)
    }
}

impl<'gc> Linker<'gc> {
    /// The function is not called. It shows that the reach of the field's owner has that of the field.
    #[inline]
    pub fn link_field<T, C: Codec<'gc, T>, Owner: Fields<'gc>, R: Is<Reached<'gc, T>>, const F: bool>(
        &mut self,
        value: &mut T,
        _: Chosen<T, C, F>,
        _: PhantomData<Owner>,
        _: fn(&Owner::Reach) -> &R,
    ) -> Result<(), Stopped> {
        C::link(value, self)
    }

    /// A field that is `'static` has no pointers, and so reaches nothing. It can still have a table's stand-in.
    #[inline]
    pub fn link_static_field<T: 'static, C: Codec<'gc, T>, const F: bool>(
        &mut self,
        value: &mut T,
        _: Chosen<T, C, F>,
    ) -> Result<(), Stopped> {
        C::link(value, self)
    }
}

#[derive(Debug)]
pub struct Derived;

// SAFETY: the contract of `Fields` is the same.
unsafe impl<'gc, T: Fields<'gc>> Codec<'gc, T> for Derived {
    type Reach = T::Reach;

    fn form() -> Form {
        match (T::SHAPE.variant_names, T::SHAPE.variants) {
            (None, [Variant { style: Style::Unit, .. }]) => Form::UNIT,
            _ => T::newtype_form(),
        }
    }

    fn find(value: &T, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        let variant = T::SHAPE.enter(value.variant(), &finder.progress, ErrorKind::Unsavable)?;
        value.visit(&mut Visiting { pass: finder, variant, next: 0 })
    }

    fn write<Q: SerializeSeq, S: Serializer>(value: &T, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        write::write(value, writer, out)
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<T, D::Error> {
        read::read(reader, input)
    }

    #[inline]
    fn link(value: &mut T, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        value.link(linker)
    }
}
