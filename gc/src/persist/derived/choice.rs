//! How the derive chooses a field's codec.
//!
//! It writes `(&&Choose::<T>::NEW).__codec()`. Three traits have that method, and rustc takes the first that applies, in
//! the order below. The last always does, so that a field which cannot be saved gets just the one error that names it.

use crate::persist::{
    ErrorKind, Persist,
    codec::{Codec, Plain},
    codecs::Serde,
    load::{Linker, Reader},
    progress::{Progress, Stopped},
    save::{Finder, Writer},
};
use serde::{Deserializer, Serializer, de::SeqAccess, ser::SerializeSeq};
use std::marker::PhantomData;

pub struct Choose<'gc, T>(PhantomData<(*mut &'gc (), T)>);

impl<T> Choose<'_, T> {
    pub const NEW: Self = Self(PhantomData);
}

/// A choice. `IS_FOUND` is false for `Missing`.
pub struct Chosen<T, C, const IS_FOUND: bool = true>(PhantomData<(*mut T, C)>);

impl<T, C> Chosen<T, C> {
    /// The codec that a type has itself.
    pub(in crate::persist) fn own<'gc>() -> Self
    where
        T: Persist<'gc, __Codec = C>,
    {
        Self(PhantomData)
    }
}

pub trait ByPersist<'gc, T: Persist<'gc>> {
    fn __codec(&self) -> Chosen<T, T::__Codec> {
        Chosen(PhantomData)
    }
}

impl<'gc, T: Persist<'gc>> ByPersist<'gc, T> for &Choose<'gc, T> {}

pub trait BySerde<T> {
    fn __codec(&self) -> Chosen<T, Serde> {
        Chosen(PhantomData)
    }
}

impl<T: Plain> BySerde<T> for &&Choose<'_, T> {}

pub trait ByNeither<T> {
    fn __codec(&self) -> Chosen<T, Missing, false> {
        Chosen(PhantomData)
    }
}

impl<T> ByNeither<T> for Choose<'_, T> {}

pub struct Missing;

fn refuse(progress: &Progress) -> Stopped {
    progress.fail(ErrorKind::Unsavable, "its type cannot be saved")
}

// SAFETY: it reads nothing, and a value that it is asked to link fails the load.
unsafe impl<'gc, T> Codec<'gc, T> for Missing {
    type Reach = ();

    fn find(_: &T, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        Err(refuse(&finder.progress))
    }

    fn write<Q: SerializeSeq, S: Serializer>(_: &T, writer: &Writer<'gc, Q>, _: S) -> Result<S::Ok, S::Error> {
        Err(refuse(&writer.progress).in_writing())
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        _: D,
    ) -> Result<T, D::Error> {
        Err(refuse(reader.progress()).in_reading())
    }

    fn link(_: &mut T, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        Err(refuse(linker.progress()))
    }
}
