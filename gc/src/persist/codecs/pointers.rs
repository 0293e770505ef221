//! Pointers, which are written as the id of their target, and the objects that they lead to.

use super::use_codec;
use crate::{
    container::{Thin, WithTail},
    object::Gc,
    persist::{
        Persist,
        codec::{Codec, Own},
        load::{Linker, Reader},
        modes::InHeap,
        progress::Stopped,
        save::{Finder, Writer},
    },
    platform::Address,
};
use serde::{
    Deserialize, Deserializer, Serializer,
    de::{Error, SeqAccess, Visitor},
    ser::{SerializeSeq, SerializeTuple},
};
use std::{
    any::{TypeId, type_name},
    fmt, ptr,
};

/// A pointer without its type.
#[derive(Clone, Copy)]
pub struct Raw {
    pub(in crate::persist) address: Address,
    /// The number of elements, if the target is a sequence.
    pub(in crate::persist) len: usize,
}

impl Raw {
    pub(in crate::persist) fn at(address: Address) -> Self {
        Self { address, len: 0 }
    }

    fn slice<T>(self) -> *mut [T] {
        ptr::slice_from_raw_parts_mut(self.address.as_ptr(), self.len)
    }
}

/// A pointer whose target is one object of a file. The methods on the target are those of a [`Codec`].
///
/// # Safety
/// The rules of `Codec` hold for the target. If two types have one `target_type`, either can be made from the other's
/// `raw`, provided that a reader made the object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    label = "its target does not implement `Persist`",
    note = "add `#[derive(Persist)]` to a type of your own, or wrap a type that has serde's traits in `tenure::Leaf`",
    note = "a closure, a trait object or a handle cannot be saved: mark its field or variant `#[persist(skip)]`"
)]
pub unsafe trait Pointer<'gc>: Copy + 'gc {
    type Reach;

    /// It ignores lifetimes, which in a load [cannot differ](mod@crate::persist::load#types).
    fn target_type() -> TypeId {
        typeid::of::<Self>()
    }

    fn target_name() -> &'static str;

    /// It does not follow the pointer.
    fn address(self) -> Address;

    fn raw(self) -> Raw {
        Raw::at(self.address())
    }

    /// # Safety
    /// `raw` is that of such a pointer, or the result is kept as an unlinked value is.
    unsafe fn from_raw(raw: Raw) -> Self;

    fn find_in_target(self, finder: &mut Finder<'gc>) -> Result<(), Stopped>;

    fn write_target<Q: SerializeSeq, S: Serializer>(self, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error>;

    fn read_target<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<Self, D::Error>;

    /// # Safety
    /// A reader made the target, and nothing else refers to it meanwhile.
    unsafe fn link_target(self, linker: &mut Linker<'gc>) -> Result<(), Stopped>;
}

pub struct ById;

use_codec!(ById: [T: ?Sized + 'gc] Gc<'gc, T> where [Self: Pointer<'gc>]);

// SAFETY: the pointer is unlinked until the linker replaces it.
unsafe impl<'gc, P: Pointer<'gc>> Codec<'gc, P> for ById {
    type Reach = P::Reach;

    #[inline]
    fn find(pointer: &P, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        finder.add_object(*pointer)
    }

    fn write<Q: SerializeSeq, S: Serializer>(pointer: &P, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u64(writer.require_id(*pointer).map_err(Stopped::in_writing)?.into())
    }

    fn read<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<P, D::Error> {
        let raw = reader.refer_to::<P>(u64::deserialize(input)?).map_err(Stopped::in_reading)?;
        // SAFETY: what a codec reads is unlinked.
        Ok(unsafe { P::from_raw(raw) })
    }

    #[inline]
    fn link(pointer: &mut P, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        if linker.is_linking() {
            *pointer = linker.target(pointer.address())?;
        }
        Ok(())
    }
}

/// The methods that every `Gc` has alike, from how its length is read and its raw pointer is made.
macro_rules! gc_methods {
    ($target:ty, $(len: |$this:ident| $len:expr,)? |$raw:ident| $pointer:expr) => {
        fn target_name() -> &'static str {
            type_name::<$target>()
        }

        #[inline]
        fn address(self) -> Address {
            Address::of(Gc::as_ptr(self))
        }

        $(fn raw(self) -> Raw {
            let $this = self;
            Raw { address: self.address(), len: $len }
        })?

        #[inline]
        unsafe fn from_raw($raw: Raw) -> Self {
            // SAFETY: it is the payload of such an object, or is not null and is never followed.
            unsafe { Gc::from_ptr($pointer) }
        }
    };
}

/// # Safety
/// As for [`Pointer::link_target`].
pub(super) unsafe fn target_mut<'gc, T: ?Sized>(pointer: Gc<'gc, T>) -> &'gc mut T {
    // SAFETY: the object is whole, and by the contract the reference is the only one.
    unsafe { &mut *Gc::as_ptr(pointer).cast_mut() }
}

// SAFETY: the target's codec does the work.
#[diagnostic::do_not_recommend]
unsafe impl<'gc, T: Persist<'gc>> Pointer<'gc> for Gc<'gc, T> {
    type Reach = InHeap<'gc, T>;

    gc_methods!(T, |raw| raw.address.as_ptr());

    fn find_in_target(self, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        finder.find_in(&*self)
    }

    fn write_target<Q: SerializeSeq, S: Serializer>(self, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        Own::<T>::write(&self, writer, out)
    }

    fn read_target<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<Self, D::Error> {
        let value = reader.read::<T, D>(input)?;
        reader.allocate(value, |mc, value| mc.try_alloc(value))
    }

    unsafe fn link_target(self, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        // SAFETY: the contract is the same.
        linker.link(unsafe { target_mut(self) })
    }
}

// SAFETY: a string has no pointers.
unsafe impl<'gc> Pointer<'gc> for Gc<'gc, str> {
    type Reach = ();

    gc_methods!(str, len: |text| text.len(), |raw| raw.slice::<u8>() as *mut str);

    fn find_in_target(self, _: &mut Finder<'gc>) -> Result<(), Stopped> {
        Ok(())
    }

    fn write_target<Q: SerializeSeq, S: Serializer>(self, _: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self)
    }

    fn read_target<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<Self, D::Error> {
        // Some formats lend only short strings to `deserialize_str`.
        input.deserialize_string(TextVisitor(reader))
    }

    unsafe fn link_target(self, _: &mut Linker<'gc>) -> Result<(), Stopped> {
        Ok(())
    }
}

struct TextVisitor<'a, 'de, 'gc, A: SeqAccess<'de>>(&'a Reader<'de, 'gc, A>);

impl<'de, 'gc, A: SeqAccess<'de>> Visitor<'de> for TextVisitor<'_, 'de, 'gc, A> {
    type Value = Gc<'gc, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Gc<'gc, str>, E> {
        self.0.require_room(self.0.mc().try_alloc_str(text))
    }
}

// SAFETY: the elements' codec does the work.
unsafe impl<'gc, T: Persist<'gc>> Pointer<'gc> for Gc<'gc, [T]> {
    type Reach = InHeap<'gc, T>;

    gc_methods!([T], len: |items| items.len(), |raw| raw.slice());

    fn find_in_target(self, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        finder.find_in_each(self.iter())
    }

    fn write_target<Q: SerializeSeq, S: Serializer>(self, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        writer.write_each(self.iter(), out)
    }

    fn read_target<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<Self, D::Error> {
        let items = reader.read_each::<T, D>(input)?;
        reader.allocate(items, |mc, items| mc.try_alloc_slice(items))
    }

    unsafe fn link_target(self, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        // SAFETY: the contract is the same.
        unsafe { target_mut(self) }.iter_mut().try_for_each(|item| linker.link(item))
    }
}

// SAFETY: the codecs of the head and of the elements do the work.
unsafe impl<'gc, H: Persist<'gc>, T: Persist<'gc>> Pointer<'gc> for Gc<'gc, WithTail<H, T>> {
    type Reach = (InHeap<'gc, H>, InHeap<'gc, T>);

    gc_methods!(WithTail<H, T>, len: |whole| whole.tail.len(), |raw| raw.slice::<T>() as *mut WithTail<H, T>);

    fn find_in_target(self, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
        finder.find_in(&self.head)?;
        finder.find_in_each(self.tail.iter())
    }

    fn write_target<Q: SerializeSeq, S: Serializer>(self, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
        struct Tail<'a, 'gc, T, Q: SerializeSeq>(&'a [T], &'a Writer<'gc, Q>);

        impl<'gc, T: Persist<'gc>, Q: SerializeSeq> serde::Serialize for Tail<'_, 'gc, T, Q> {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                self.1.write_each(self.0.iter(), out)
            }
        }

        let mut pair = out.serialize_tuple(2)?;
        pair.serialize_element(&writer.of(&self.head))?;
        pair.serialize_element(&Tail(&self.tail, writer))?;
        pair.end()
    }

    fn read_target<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
        reader: &mut Reader<'de, 'gc, A>,
        input: D,
    ) -> Result<Self, D::Error> {
        let parts = reader.read::<(H, Vec<T>), D>(input)?;
        reader.allocate(parts, |mc, (head, tail)| mc.try_alloc_with_tail(head, tail))
    }

    unsafe fn link_target(self, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        // SAFETY: the contract is the same.
        let WithTail { head, tail } = unsafe { target_mut(self) };
        linker.link(head)?;
        tail.iter_mut().try_for_each(|item| linker.link(item))
    }
}

// One implementation with a bound on the wide pointer would send rustc in circles while it infers a target.
macro_rules! thin_pointers {
    ($([$($generics:tt)*] $wide:ty;)+) => {$(
        // SAFETY: it is the wide pointer without its length, which every sequence that a reader makes also stores.
        unsafe impl<'gc, $($generics)*> Pointer<'gc> for Gc<'gc, Thin<$wide>> {
            type Reach = <Gc<'gc, $wide> as Pointer<'gc>>::Reach;

            gc_methods!($wide, len: |thin| Gc::wide(thin).raw().len, |raw| raw.address.as_ptr());

            fn target_type() -> TypeId {
                Gc::<$wide>::target_type()
            }

            fn find_in_target(self, finder: &mut Finder<'gc>) -> Result<(), Stopped> {
                Gc::wide(self).find_in_target(finder)
            }

            fn write_target<Q: SerializeSeq, S: Serializer>(self, writer: &Writer<'gc, Q>, out: S) -> Result<S::Ok, S::Error> {
                Gc::wide(self).write_target(writer, out)
            }

            fn read_target<'de, A: SeqAccess<'de>, D: Deserializer<'de>>(
                reader: &mut Reader<'de, 'gc, A>,
                input: D,
            ) -> Result<Self, D::Error> {
                Gc::<$wide>::read_target(reader, input).map(Gc::thin)
            }

            unsafe fn link_target(self, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
                // SAFETY: the contract is the same.
                unsafe { Gc::wide(self).link_target(linker) }
            }
        }
    )+};
}

thin_pointers! { [] str; [T: Persist<'gc>] [T]; [H: Persist<'gc>, T: Persist<'gc>] WithTail<H, T>; }
