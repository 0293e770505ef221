//! Tuples and arrays, whose length is not written, and the types that hold nothing.

use super::use_codec;
use crate::{
    object::Trace,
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
    Deserialize, Deserializer, Serializer,
    de::{Error, SeqAccess, Visitor},
    ser::{SerializeSeq, SerializeTuple},
};
use std::{fmt, marker::PhantomData};

pub struct Tuple;

struct TupleVisitor<'a, 'de, 'gc, T, A: SeqAccess<'de>> {
    reader: &'a mut Reader<'de, 'gc, A>,
    len: usize,
    tuple: PhantomData<T>,
}

impl<'de, 'gc, T, A: SeqAccess<'de>> TupleVisitor<'_, 'de, 'gc, T, A> {
    fn part<P: Persist<'gc>, S: SeqAccess<'de>>(&mut self, parts: &mut S, index: usize) -> Result<P, S::Error> {
        let expected = self.len;
        let too_short = || S::Error::invalid_length(index, &format!("a list of {expected}").as_str());
        parts.next_element_seed(self.reader.seed())?.ok_or_else(too_short)
    }
}

/// Implements the codec from what each step does with the parts.
macro_rules! fixed_length {
    (
        [$($generics:tt)*] $tuple:ty, len: $len:expr, reach: $reach:ty, is_blank: $is_blank:expr,
        |$value:ident, $walker:ident| find: $find:expr, write: |$out:ident| $write:expr, link: $link:expr,
        read: |$visitor:ident, $parts:ident| $read:expr
    ) => {
        use_codec!(Tuple: [$($generics)*] $tuple);

        // SAFETY: each part is read and linked by its own codec, and is only moved in between.
        unsafe impl<'gc, $($generics)*> Codec<'gc, $tuple> for Tuple {
            type Reach = $reach;

            fn form() -> Form {
                Form { is_blank: $is_blank, ..Form::ORDINARY }
            }

            fn find($value: &$tuple, $walker: &mut Finder<'gc>) -> Result<(), Stopped> {
                $find
            }

            fn write<Q: SerializeSeq, S: Serializer>(
                $value: &$tuple,
                $walker: &Writer<'gc, Q>,
                out: S,
            ) -> Result<S::Ok, S::Error> {
                let mut $out = out.serialize_tuple($len)?;
                $write;
                $out.end()
            }

            fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
                reader: &mut Reader<'de, 'gc, A>,
                input: D,
            ) -> Result<$tuple, D::Error> {
                input.deserialize_tuple($len, TupleVisitor::<$tuple, A> { reader, len: $len, tuple: PhantomData })
            }

            fn link($value: &mut $tuple, $walker: &mut Linker<'gc>) -> Result<(), Stopped> {
                $link
            }
        }

        impl<'de, 'gc, A: SeqAccess<'de>, $($generics)*> Visitor<'de> for TupleVisitor<'_, 'de, 'gc, $tuple, A> {
            type Value = $tuple;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a list of {}", self.len)
            }

            fn visit_seq<S: SeqAccess<'de>>(self, mut $parts: S) -> Result<$tuple, S::Error> {
                let mut $visitor = self;
                $read
            }
        }
    };
}

fixed_length! {
    [T: Persist<'gc>, const N: usize] [T; N], len: N, reach: Reached<'gc, T>,
    is_blank: N == 0 || Form::of::<T>().is_blank,
    |array, walker|
    find: array.iter().try_for_each(|item| walker.find_in(item)),
    write: |out| array.iter().try_for_each(|item| out.serialize_element(&walker.of(item)))?,
    link: array.iter_mut().try_for_each(|item| walker.link(item)),
    read: |visitor, parts| {
        let items: Vec<T> = (0..N).map(|index| visitor.part(&mut parts, index)).collect::<Result<_, _>>()?;
        Ok(items.try_into().unwrap_or_else(|_| unreachable!("there are that many")))
    }
}

macro_rules! tuples {
    ([$($index:tt: $part:ident),*]) => {};
    ([$($index:tt: $part:ident),*] $last_index:tt: $last:ident $($rest:tt)*) => {
        tuples!(@one $last_index + 1, $($index: $part,)* $last_index: $last);
        tuples!([$($index: $part,)* $last_index: $last] $($rest)*);
    };
    (@one $len:expr, $($index:tt: $part:ident),+) => {
        fixed_length! {
            [$($part: Persist<'gc>),+] ($($part,)+), len: $len, reach: ($(Reached<'gc, $part>,)+),
            is_blank: $(Form::of::<$part>().is_blank)&&+,
            |tuple, walker|
            find: { $(walker.find_in(&tuple.$index)?;)+ Ok(()) },
            write: |out| { $(out.serialize_element(&walker.of(&tuple.$index))?;)+ },
            link: { $(walker.link(&mut tuple.$index)?;)+ Ok(()) },
            read: |visitor, parts| Ok(($(visitor.part(&mut parts, $index)?,)+))
        }
    };
}

tuples!([] 0: T0 1: T1 2: T2 3: T3 4: T4 5: T5 6: T6 7: T7 8: T8 9: T9 10: T10 11: T11);

/// For a type with one value, which is written as `()` is.
pub struct Nothing;

use_codec!(Nothing: [] (), [T: ?Sized + Trace + 'gc] PhantomData<T>);

pub trait Empty: Default {}

impl Empty for () {}

impl<T: ?Sized> Empty for PhantomData<T> {}

// SAFETY: the types have no pointers.
unsafe impl<'gc, T: Empty> Codec<'gc, T> for Nothing {
    type Reach = ();

    fn form() -> Form {
        Form::UNIT
    }

    fn find(_: &T, _: &mut Finder<'gc>) -> Result<(), Stopped> {
        Ok(())
    }

    fn write<Q: SerializeSeq, S: Serializer>(_: &T, _: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_unit()
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        _: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<T, D::Error> {
        <()>::deserialize(input).map(|()| T::default())
    }

    fn link(_: &mut T, _: &mut Linker<'gc>) -> Result<(), Stopped> {
        Ok(())
    }
}
