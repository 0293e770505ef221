//! `Option`, and the cells that may be empty. A content that can itself be `null` goes in a tuple of one.

use super::{use_codec, wrappers::Copied};
use crate::{
    cell::{AtomicGc, GcOnceCell, GcOnceLock},
    object::Gc,
    persist::{
        Persist,
        codec::{Codec, Form},
        load::{Linker, Reader},
        modes::Reached,
        progress::Stopped,
        save::{Finder, Writer},
    },
};
use serde::{
    Deserializer, Serializer,
    de::{Error, SeqAccess, Visitor},
    ser::SerializeSeq,
};
use std::{fmt, marker::PhantomData, ops::Deref};

/// A type that has one content or none. It is private, so its methods are never the program's.
pub trait Maybe<'gc>: Sized {
    type Content: Persist<'gc>;
    const IS_CELL: bool = true;

    fn new(content: Option<Self::Content>) -> Self;

    fn lend(&self) -> Option<impl Deref<Target = Self::Content>>;

    fn content_mut(&mut self) -> Option<&mut Self::Content>;
}

pub struct Optional;

// SAFETY: the content is all that the value has, and its methods only move and lend that.
unsafe impl<'gc, M: Maybe<'gc>> Codec<'gc, M> for Optional {
    type Reach = Reached<'gc, M::Content>;

    fn form() -> Form {
        Form { is_nullable: true, ..Form::ORDINARY }
    }

    fn absent() -> Option<M> {
        Some(M::new(None))
    }

    #[inline]
    fn find(value: &M, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        value.lend().map_or(Ok(()), |content| finder.find_in(&*content))
    }

    fn write<Q: SerializeSeq, S: Serializer>(value: &M, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        match value.lend() {
            None => out.serialize_none(),
            Some(content) if Form::of::<M::Content>().is_nullable => out.serialize_some(&(writer.of(&*content),)),
            Some(content) => out.serialize_some(&writer.of(&*content)),
        }
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<M, D::Error> {
        input.deserialize_option(OptionVisitor(reader, PhantomData)).map(M::new)
    }

    #[inline]
    fn link(value: &mut M, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        value.content_mut().map_or(Ok(()), |content| linker.within(M::IS_CELL, |linker| linker.link(content)))
    }
}

struct OptionVisitor<'a, 'de, 'gc, T, A: SeqAccess<'de>>(&'a mut Reader<'de, 'gc, A>, PhantomData<T>);

impl<'de, 'gc, T: Persist<'gc>, A: SeqAccess<'de>> Visitor<'de> for OptionVisitor<'_, 'de, 'gc, T, A> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an option")
    }

    fn visit_none<E: Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_unit<E: Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Option<T>, D::Error> {
        if Form::of::<T>().is_nullable {
            return self.0.read::<(T,), D>(input).map(|(content,)| Some(content));
        }
        self.0.read::<T, D>(input).map(Some)
    }
}

use_codec!(Optional: [T: Persist<'gc>] Option<T>, [T: Persist<'gc>] AtomicGc<'gc, T>);

impl<'gc, T: Persist<'gc>> Maybe<'gc> for Option<T> {
    type Content = T;
    const IS_CELL: bool = false;

    fn new(content: Self) -> Self {
        content
    }

    fn lend(&self) -> Option<impl Deref<Target = T>> {
        self.as_ref()
    }

    fn content_mut(&mut self) -> Option<&mut T> {
        self.as_mut()
    }
}

impl<'gc, T: Persist<'gc>> Maybe<'gc> for AtomicGc<'gc, T> {
    type Content = Gc<'gc, T>;

    fn new(content: Option<Gc<'gc, T>>) -> Self {
        Self::new(content)
    }

    fn lend(&self) -> Option<impl Deref<Target = Gc<'gc, T>>> {
        self.load().map(Copied)
    }

    fn content_mut(&mut self) -> Option<&mut Gc<'gc, T>> {
        self.get_mut().as_mut()
    }
}

macro_rules! once_cells {
    ($($cell:ident),+) => {$(
        use_codec!(Optional: [T: Persist<'gc>] $cell<T>);

        impl<'gc, T: Persist<'gc>> Maybe<'gc> for $cell<T> {
            type Content = T;

            fn new(content: Option<T>) -> Self {
                content.map_or_else(Self::new, Self::from)
            }

            fn lend(&self) -> Option<impl Deref<Target = T>> {
                self.get()
            }

            fn content_mut(&mut self) -> Option<&mut T> {
                self.get_mut()
            }
        }
    )+};
}

once_cells!(GcOnceCell, GcOnceLock);
