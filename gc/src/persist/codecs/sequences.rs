//! Vectors, lists and slices.

use super::use_codec;
use crate::{
    container::GcVec,
    persist::{
        Persist,
        codec::{Codec, Form},
        load::{Linker, Reader},
        modes::{InHeap, Reached},
        progress::Stopped,
        save::{Finder, Writer},
    },
};
use serde::{
    Deserializer, Serializer,
    de::{SeqAccess, Visitor},
    ser::SerializeSeq,
};
use std::{
    collections::{LinkedList, VecDeque},
    fmt,
    marker::PhantomData,
};

impl<'gc> Finder<'gc> {
    pub(super) fn find_in_each<'a, T: Persist<'gc> + 'a>(
        &mut self,
        mut items: impl ExactSizeIterator<Item = &'a T>,
    ) -> Result<(), Stopped> {
        if Form::of::<T>().is_blank {
            self.progress.count_blank_elements(items.len())?;
        }
        items.try_for_each(|item| self.find_in(item))
    }
}

impl<'gc, Q: SerializeSeq> Writer<'gc, Q> {
    pub(super) fn write_each<'a, T: Persist<'gc> + 'a, S: Serializer>(
        &self,
        items: impl ExactSizeIterator<Item = &'a T>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        out.collect_seq(items.map(|item| self.of(item)))
    }
}

impl<'de, 'gc, A: SeqAccess<'de>> Reader<'de, 'gc, A> {
    pub(super) fn read_each<T: Persist<'gc>, D: Deserializer<'de>>(&mut self, input: D) -> Result<Vec<T>, D::Error> {
        input.deserialize_seq(ListVisitor(self, PhantomData))
    }

    /// It grows with the elements that arrive, as the length that a file states may be absurd.
    pub(super) fn gather<T: Persist<'gc>, E: serde::de::Error>(
        &mut self,
        mut next: impl FnMut(&mut Self) -> Result<Option<T>, E>,
    ) -> Result<Vec<T>, E> {
        let mut items = Vec::new();
        while let Some(item) = next(self)? {
            self.make_room(&mut items).map_err(Stopped::in_reading)?;
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(items)
    }

    #[inline]
    fn make_room<T: Persist<'gc>>(&self, items: &mut Vec<T>) -> Result<(), Stopped> {
        /// A vector below this size does not take the collector's lock to ask about the heap's limit.
        const UNCHECKED_BYTES: usize = 16 << 10;
        if Form::of::<T>().is_blank {
            self.progress().count_blank_elements(1)?;
        }
        if items.len() == items.capacity() && size_of_val(items.as_slice()) >= UNCHECKED_BYTES {
            self.progress().require_room(self.mc().grow(items, 1))?;
        }
        Ok(())
    }
}

pub(super) struct ListVisitor<'a, 'de, 'gc, T, A: SeqAccess<'de>>(
    pub(super) &'a mut Reader<'de, 'gc, A>,
    pub(super) PhantomData<T>,
);

impl<'de, 'gc, T: Persist<'gc>, A: SeqAccess<'de>> Visitor<'de> for ListVisitor<'_, 'de, 'gc, T, A> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Vec<T>, S::Error> {
        self.0.gather(|reader| items.next_element_seed(reader.seed()))
    }
}

pub struct List;

/// Each is written as `[generics] Type, |items, reader| the result of making one from a Vec`.
macro_rules! lists {
    ($([$($generics:tt)*] $list:ty, |$items:ident, $reader:pat_param| $make:expr;)+) => {$(
        use_codec!(List: [T: Persist<'gc>, $($generics)*] $list);

        // SAFETY: each element is read and linked by its own codec, and is only moved in between.
        unsafe impl<'gc, T: Persist<'gc>, $($generics)*> Codec<'gc, $list> for List {
            type Reach = Reached<'gc, T>;

            fn find(list: &$list, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
                finder.find_in_each(list.iter())
            }

            fn write<Q: SerializeSeq, S: Serializer>(
                list: &$list,
                writer: &Writer<'gc, Q>,
                out: S,
            ) -> Result<S::Ok, S::Error> {
                writer.write_each(list.iter(), out)
            }

            fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
                reader: &mut Reader<'de, 'gc, A>,
                input: D,
            ) -> Result<$list, D::Error> {
                let ($items, $reader) = (reader.read_each::<T, D>(input)?, &*reader);
                $make
            }

            fn link(list: &mut $list, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
                list.iter_mut().try_for_each(|item| linker.link(item))
            }
        }
    )+};
}

lists! {
    [] Vec<T>, |items, _| Ok(items);
    [] Box<[T]>, |items, _| Ok(items.into());
    [] VecDeque<T>, |items, _| Ok(items.into());
    [] LinkedList<T>, |items, _| Ok(items.into_iter().collect());
}

#[cfg(feature = "smallvec")]
lists! { [const N: usize] smallvec::SmallVec<[T; N]>, |items, _| Ok(smallvec::SmallVec::from_vec(items)); }

#[cfg(feature = "arrayvec")]
lists! {
    [const N: usize] arrayvec::ArrayVec<T, N>, |items, reader| {
        if items.len() > N {
            let message = format_args!("there are {} elements, and room for {N}", items.len());
            return Err(reader.progress().fail(crate::persist::ErrorKind::Mismatch, message).in_reading());
        }
        Ok(items.into_iter().collect())
    };
}

use_codec!(List: [T: Persist<'gc>] GcVec<'gc, T>);

// SAFETY: as for the other lists. The elements are in the heap, which the reach says.
unsafe impl<'gc, T: Persist<'gc>> Codec<'gc, GcVec<'gc, T>> for List {
    type Reach = InHeap<'gc, T>;

    fn find(list: &GcVec<'gc, T>, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        list.lend(|items| finder.find_in_each(items.iter()))
    }

    fn write<Q: SerializeSeq, S: Serializer>(
        list: &GcVec<'gc, T>,
        writer: &Writer<'gc, Q>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        list.lend(|items| writer.write_each(items.iter(), out))
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<GcVec<'gc, T>, D::Error> {
        let (items, list, mc) = (reader.read_each::<T, D>(input)?, GcVec::new(), reader.mc());
        reader.require_room(list.try_reserve(mc, items.len()))?;
        list.extend(mc, items);
        Ok(list)
    }

    fn link(list: &mut GcVec<'gc, T>, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        // SAFETY: all that a linker is given is new.
        let items = unsafe { list.elements_mut() };
        linker.within(true, |linker| items.iter_mut().try_for_each(|item| linker.link(item)))
    }
}
