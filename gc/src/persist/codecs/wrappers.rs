//! Cells, boxes and the other types that are written as their content is.

use super::use_codec;
use crate::{
    cell::{GcCell, GcRefCell},
    object::{Gc, Pack, Packed},
    persist::{
        ErrorKind, Persist,
        codec::{Codec, Form, Own},
        load::{Linker, Reader},
        modes::Reached,
        progress::Stopped,
        save::{Finder, Writer},
    },
    pointer::ByIdentity,
};
#[cfg(feature = "locks")]
use crate::{
    cell::{GcMutex, GcRwLock},
    config::tunables::SERIALIZE_LOCK_WAIT,
};
use serde::{Deserializer, Serializer, de::SeqAccess, ser::SerializeSeq};
use std::{cmp::Reverse, ops::Deref};

/// A type that has one content. It is private, so its methods are never the program's.
pub trait Wrapper<'gc>: Sized {
    type Content: Persist<'gc>;
    const IS_CELL: bool = false;
    const IS_IDENTITY: bool = false;

    fn new(content: Self::Content) -> Self;

    /// The content, or why it cannot be read. The program's code may run meanwhile, and try to change it.
    fn lend(&self) -> Result<impl Deref<Target = Self::Content>, &'static str>;

    fn content_mut(&mut self) -> &mut Self::Content;
}

pub struct Wrapped;

// SAFETY: the content is all that the wrapper has, and its methods only move and lend that.
unsafe impl<'gc, W: Wrapper<'gc>> Codec<'gc, W> for Wrapped {
    type Reach = Reached<'gc, W::Content>;

    fn form() -> Form {
        Form { is_identity: W::IS_IDENTITY, ..Form::of::<W::Content>() }
    }

    fn absent() -> Option<W> {
        Own::<W::Content>::absent().map(W::new)
    }

    #[inline]
    fn find(value: &W, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        let content = value.lend().map_err(|why| finder.progress.fail(ErrorKind::Unsavable, why))?;
        finder.find_in(&*content)
    }

    fn write<Q: SerializeSeq, S: Serializer>(value: &W, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        let content = value.lend().map_err(|why| writer.progress.fail(ErrorKind::Unsavable, why).in_writing())?;
        Own::<W::Content>::write(&content, writer, out)
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<W, D::Error> {
        reader.read::<W::Content, D>(input).map(W::new)
    }

    #[inline]
    fn link(value: &mut W, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        linker.within(W::IS_CELL, |linker| linker.link(value.content_mut()))
    }
}

/// A copy of a content, which stays as it is whatever becomes of the original.
pub(super) struct Copied<T>(pub(super) T);

impl<T> Deref for Copied<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

macro_rules! wrappers {
    ($(
        [$($generics:tt)*] $wrapper:ty $(where [$($bounds:tt)*])?: $content:ty $(as $flag:ident)?,
        $new:expr, |$this:ident| $lend:expr, $content_mut:expr;
    )+) => {$(
        use_codec!(Wrapped: [$($generics)*] $wrapper $(where [$($bounds)*])?);

        impl<'gc, $($generics)*> Wrapper<'gc> for $wrapper $(where $($bounds)*)? {
            type Content = $content;
            $(const $flag: bool = true;)?

            #[inline]
            fn new(content: $content) -> Self {
                $new(content)
            }

            #[inline]
            fn lend(&self) -> Result<impl Deref<Target = $content>, &'static str> {
                let $this = self;
                $lend
            }

            #[inline]
            fn content_mut(&mut self) -> &mut $content {
                let $this = self;
                $content_mut
            }
        }
    )+};
}

wrappers! {
    [T: Persist<'gc>] Box<T>: T, Self::new, |this| Ok(&**this), this;
    [T: Persist<'gc>] Reverse<T>: T, Self, |this| Ok(&this.0), &mut this.0;
    [T: ?Sized + 'gc] ByIdentity<'gc, T> where [Gc<'gc, T>: Persist<'gc>]: Gc<'gc, T> as IS_IDENTITY,
        Self, |this| Ok(&this.0), &mut this.0;
    [T: Persist<'gc> + Copy] GcCell<T>: T as IS_CELL, Self::new, |this| Ok(Copied(this.get())), this.get_mut();
    [T: Persist<'gc>] GcRefCell<T>: T as IS_CELL,
        Self::new, |this| this.try_borrow().map_err(|_| "it is mutably borrowed"), this.get_mut();
}

#[cfg(feature = "locks")]
const STAYS_LOCKED: &str = "it stays locked: release the lock before saving";

// They are only read, so they can do without the barrier.
#[cfg(feature = "locks")]
wrappers! {
    [T: Persist<'gc>] GcMutex<T>: T as IS_CELL,
        Self::new, |this| this.0.try_lock_for(SERIALIZE_LOCK_WAIT).ok_or(STAYS_LOCKED), this.get_mut();
    [T: Persist<'gc>] GcRwLock<T>: T as IS_CELL,
        Self::new, |this| this.0.try_read_for(SERIALIZE_LOCK_WAIT).ok_or(STAYS_LOCKED), this.get_mut();
}

pub struct Unpacked;

use_codec!(Unpacked: [T: Persist<'gc> + Pack] Packed<T>);

// SAFETY: by the contract of `Pack`, packing and unpacking only move the payload.
unsafe impl<'gc, T: Persist<'gc> + Pack> Codec<'gc, Packed<T>> for Unpacked {
    type Reach = Reached<'gc, T>;

    fn find(value: &Packed<T>, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        finder.find_in(&value.get())
    }

    fn write<Q: SerializeSeq, S: Serializer>(
        value: &Packed<T>,
        writer: &Writer<'gc, Q>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        Own::<T>::write(&value.get(), writer, out)
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<Packed<T>, D::Error> {
        reader.read::<T, D>(input).map(Packed::new)
    }

    fn link(value: &mut Packed<T>, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        let mut unpacked = value.get();
        linker.link(&mut unpacked)?;
        *value = Packed::new(unpacked);
        Ok(())
    }
}
