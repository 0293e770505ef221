//! The four steps that save and load a value.

use super::{
    Persist,
    derived::Chosen,
    load::{Linker, Reader},
    progress::Stopped,
    save::{Finder, Writer},
};
use serde::{
    Deserializer, Serialize, Serializer,
    de::{DeserializeOwned, DeserializeSeed, SeqAccess},
    ser::SerializeSeq,
};
use std::marker::PhantomData;

/// Saves and loads a `T`. One codec serves a family of types, such as the sequences.
///
/// `Q` and `A` are the format's list of objects. They are named so that a pointer can leave behind a function that
/// writes or reads its target.
///
/// # Safety
/// 1. What `read` returns is [unlinked](mod@super::load#unlinked-values). Neither `read` nor `link` shows such a value to
///    code of the program's, or follows a pointer in it.
/// 2. `link` passes each pointer that `read` can make to the linker, once.
/// 3. `Reach` [covers](super::modes) every type that `read` can put in the heap.
pub unsafe trait Codec<'gc, T> {
    type Reach;

    fn form() -> Form {
        Form::ORDINARY
    }

    /// The value of a field that the file leaves out, if that is how some formats write one.
    fn absent() -> Option<T> {
        None
    }

    /// Tells the finder of each pointer in the value.
    fn find(value: &T, finder: &mut Finder<'gc>) -> Result<(), Stopped>;

    fn write<Q: SerializeSeq, S: Serializer>(value: &T, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error>;

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<T, D::Error>;

    fn link(value: &mut T, linker: &mut Linker<'gc>) -> Result<(), Stopped>;
}

/// What a container has to know of how its content looks in a file.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// Some value is `null` in JSON, which an `Option` around it could not tell from `None`.
    pub(super) is_nullable: bool,
    /// A compact format may spend no bytes on it, so the size of the input does not bound a list of them.
    pub(super) is_blank: bool,
    /// Hashing and comparing it follow no pointer.
    pub(super) is_identity: bool,
}

impl Form {
    pub(super) const ORDINARY: Self = Self { is_nullable: false, is_blank: false, is_identity: false };
    pub(super) const UNIT: Self = Self { is_nullable: true, is_blank: true, ..Self::ORDINARY };

    #[inline]
    pub(super) fn of<'gc, T: Persist<'gc>>() -> Self {
        T::__Codec::form()
    }

    /// The form of a struct that has just this field, and its own `Hash`.
    pub fn of_newtype<'gc, T, C: Codec<'gc, T>, const F: bool>(_: Chosen<T, C, F>) -> Self {
        Self { is_identity: false, ..C::form() }
    }
}

/// The codec that a type has chosen.
pub(super) type Own<'gc, T> = <T as Persist<'gc>>::__Codec;

/// A value with what it takes to write it.
pub(super) struct Written<'a, 'gc, T, C, Q: SerializeSeq>(&'a T, &'a Writer<'gc, Q>, PhantomData<C>);

impl<'gc, Q: SerializeSeq> Writer<'gc, Q> {
    pub(super) fn with<'a, T, C>(&'a self, value: &'a T, codec: PhantomData<C>) -> Written<'a, 'gc, T, C, Q> {
        Written(value, self, codec)
    }

    pub(super) fn of<'a, T: Persist<'gc>>(&'a self, value: &'a T) -> Written<'a, 'gc, T, Own<'gc, T>, Q> {
        self.with(value, PhantomData)
    }
}

impl<'gc, T, C: Codec<'gc, T>, Q: SerializeSeq> Serialize for Written<'_, 'gc, T, C, Q> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        C::write(self.0, self.1, out)
    }
}

/// What it takes to read a value.
pub(super) struct Seed<'a, 'de, 'gc, T, C, A: SeqAccess<'de>>(&'a mut Reader<'de, 'gc, A>, PhantomData<(T, C)>);

impl<'de, 'gc, A: SeqAccess<'de>> Reader<'de, 'gc, A> {
    pub(super) fn read<T: Persist<'gc>, D: Deserializer<'de>>(&mut self, input: D) -> Result<T, D::Error> {
        T::__Codec::read(self, input)
    }

    pub(super) fn seed_with<T, C>(&mut self) -> Seed<'_, 'de, 'gc, T, C, A> {
        Seed(self, PhantomData)
    }

    pub(super) fn seed<T: Persist<'gc>>(&mut self) -> Seed<'_, 'de, 'gc, T, Own<'gc, T>, A> {
        self.seed_with()
    }
}

impl<'de, 'gc, T, C: Codec<'gc, T>, A: SeqAccess<'de>> DeserializeSeed<'de> for Seed<'_, 'de, 'gc, T, C, A> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        C::read(self.0, input)
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    label = "this needs `Serialize` and `Deserialize`"
)]
pub trait Plain: Serialize + DeserializeOwned + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + 'static> Plain for T {}
