//! An enum's variants, as types that the library knows.
//!
//! `#[derive(Pack)]` only converts an enum to a tree of [`Choice`]s and back, in safe code. All that soundness needs
//! happens here, where each leaf's type is the real one. So a wrong `Pack` can mix up variants, but no types.

use super::encoding::{Kind, MAX_POINTERS, MAX_SMALL, MAX_UNITS, PackedWord};
use crate::{
    object::{Gc, Object, Rebind, Trace},
    platform::{Address, WORD},
};
use std::{hint, mem};

/// What one variant can hold.
///
/// # Safety
/// The word that `encode` gives is of `KIND`, and of that variant. If it is a pointer, it has the value's only one.
/// `decode` gives the value back, also after that pointer has been updated.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit in a packed value",
    label = "this variant cannot be packed",
    note = "a variant can hold nothing, a `bool`, a `char`, an integer of up to 32 bits, an `f64`, or a one-word `Gc`",
    note = "a `Gc` of a string, a slice or a trait object is one word if it is a `Gc<Thin<_>>`",
    note = "put any other value in an object, as in `Gc<'gc, i64>`"
)]
pub unsafe trait Payload: Copy {
    /// Where the value goes in the word.
    const KIND: Kind;

    /// `index` counts the variants of this kind, and is within their limit.
    fn encode(self, index: usize) -> PackedWord;

    /// # Safety
    /// `encode` gave the word for this `index`, and for this type or one that rebinds to it. Its pointer is current.
    unsafe fn decode(word: PackedWord, index: usize) -> Self;
}

// SAFETY: a float's word is one, and gives it back unless it is a NaN, when any NaN will do.
#[diagnostic::do_not_recommend]
unsafe impl Payload for f64 {
    const KIND: Kind = Kind::Float;

    #[inline(always)]
    fn encode(self, _: usize) -> PackedWord {
        PackedWord::of_float(self)
    }

    #[inline(always)]
    unsafe fn decode(word: PackedWord, _: usize) -> Self {
        word.float()
    }
}

// SAFETY: there is nothing to keep.
#[diagnostic::do_not_recommend]
unsafe impl Payload for () {
    const KIND: Kind = Kind::Unit;

    #[inline(always)]
    fn encode(self, index: usize) -> PackedWord {
        PackedWord::of_unit(index)
    }

    #[inline(always)]
    unsafe fn decode(_: PackedWord, _: usize) {}
}

macro_rules! small {
    ($($small:ty: |$value:pat_param| $encode:expr, |$bits:pat_param| $decode:expr;)+) => {$(
        // SAFETY: each pair of conversions keeps the value.
        #[diagnostic::do_not_recommend]
        unsafe impl Payload for $small {
            const KIND: Kind = Kind::Small;

            #[inline(always)]
            fn encode(self, index: usize) -> PackedWord {
                let $value = self;
                PackedWord::of_small(index, $encode)
            }

            #[inline(always)]
            unsafe fn decode(word: PackedWord, _: usize) -> Self {
                let $bits = word.small();
                $decode
            }
        }
    )+};
}

small! {
    bool: |truth| truth.into(), |bits| bits & 1 != 0;
    // SAFETY: the bits were a `char`'s.
    char: |letter| letter.into(), |bits| unsafe { char::from_u32_unchecked(bits) };
    u8: |number| number.into(), |bits| bits as u8;
    u16: |number| number.into(), |bits| bits as u16;
    u32: |number| number, |bits| bits;
    i8: |number| (number as u8).into(), |bits| bits as i8;
    i16: |number| (number as u16).into(), |bits| bits as i16;
    i32: |number| number as u32, |bits| bits as i32;
}

/// The bits of a type that is one thin `Gc` and nothing else.
#[inline(always)]
pub(crate) fn encode_pointer<P: Trace + Copy>(pointer: P, index: usize) -> PackedWord {
    const { assert!(size_of::<P>() == WORD && P::POINTERS.is_bare_pointer()) };
    // SAFETY: by its map, the value's only word points to an object.
    PackedWord::of_pointer(index, unsafe { Object::at(Address::of(mem::transmute_copy::<P, *mut u8>(&pointer))) })
}

/// # Safety
/// As for [`Payload::decode`], of a word from [`encode_pointer`].
#[inline(always)]
pub(crate) unsafe fn decode_pointer<P>(word: PackedWord, index: usize) -> P {
    // SAFETY: the value was nothing but that pointer.
    unsafe { mem::transmute_copy(&word.address_of_variant(index).as_ptr::<u8>()) }
}

/// Implements [`Payload`] for types that are one thin `Gc`.
macro_rules! pointer_payloads {
    ($([$($generics:tt)*] $pointer:ty;)+) => {$(
        // SAFETY: `encode_pointer` checks that the type is its pointer.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> $crate::object::macro_support::Payload for $pointer {
            const KIND: $crate::object::packed::Kind = $crate::object::packed::Kind::Pointer;

            #[inline(always)]
            fn encode(self, index: usize) -> $crate::object::PackedWord {
                $crate::object::packed::encode_pointer(self, index)
            }

            #[inline(always)]
            unsafe fn decode(word: $crate::object::PackedWord, index: usize) -> Self {
                // SAFETY: the word is from `encode`, and its pointer is current.
                unsafe { $crate::object::packed::decode_pointer(word, index) }
            }
        }
    )+};
}
pub(crate) use pointer_payloads;

pointer_payloads! {
    [T] Gc<'_, T>;
}

/// How many variants there are of each kind.
#[derive(Clone, Copy, Debug)]
pub struct Counts([usize; 4]);

impl Counts {
    /// No variants.
    pub const NONE: Self = Self([0; 4]);

    /// With one more variant.
    #[inline(always)]
    pub const fn and(mut self, kind: Kind) -> Self {
        self.0[kind as usize] += 1;
        self
    }

    #[inline(always)]
    const fn plus(self, Self(other): Self) -> Self {
        Self([self.0[0] + other[0], self.0[1] + other[1], self.0[2] + other[2], self.0[3] + other[3]])
    }

    #[inline(always)]
    pub(super) const fn of(self, kind: Kind) -> usize {
        self.0[kind as usize]
    }

    /// Why so many do not fit in a word, if they do not.
    pub const fn excess(self) -> Option<&'static str> {
        const _: () = assert!(MAX_POINTERS == 64 && MAX_SMALL == 62, "the messages below have the limits");
        if self.of(Kind::Float) > 1 {
            Some("a packed value can have only one `f64` variant: put the others in objects, as in `Gc<'gc, f64>`")
        } else if self.of(Kind::Pointer) > MAX_POINTERS {
            Some("a packed value can have only 64 pointer variants: let the rare ones share a `Gc` of an enum")
        } else if self.of(Kind::Small) > MAX_SMALL {
            Some("a packed value can have only 62 variants with a `bool`, a `char` or an integer: let some share one")
        } else if self.of(Kind::Unit) > MAX_UNITS {
            Some("a packed value has too many variants without a field: let some share an integer")
        } else {
            None
        }
    }
}

/// Naming it checks a payload.
#[derive(Debug)]
pub struct CheckedPayload<P: Payload>(P);

/// One variant.
#[derive(Clone, Copy, Debug)]
pub struct Only<P>(pub P);

/// Some variants, and then some more. A tree keeps a long enum within the compiler's limits.
#[derive(Clone, Copy, Debug)]
pub enum Choice<A, B> {
    /// One of the first.
    First(A),
    /// One of the others.
    Second(B),
}

/// A tree of variants. Its methods take the counts of those that come `before` it.
///
/// # Safety
/// Each leaf has its own index among those of its kind, and keeps the contract of [`Payload`].
pub unsafe trait Variants: Copy {
    /// Its leaves.
    const COUNTS: Counts;

    /// The counts are within their limits.
    fn encode(self, before: Counts) -> PackedWord;

    /// Returns `None` unless the word is of one of its leaves of this `kind`. For units, it must be some unit.
    ///
    /// # Safety
    /// As for [`Payload::decode`], with the same `before`.
    unsafe fn decode(word: PackedWord, kind: Kind, before: Counts) -> Option<Self>;
}

// SAFETY: its index is the number of earlier leaves of its kind.
unsafe impl<P: Payload> Variants for Only<P> {
    const COUNTS: Counts = Counts::NONE.and(P::KIND);

    #[inline(always)]
    fn encode(self, before: Counts) -> PackedWord {
        self.0.encode(before.of(P::KIND))
    }

    #[inline(always)]
    unsafe fn decode(word: PackedWord, kind: Kind, before: Counts) -> Option<Self> {
        let index = before.of(kind);
        let is_own = kind as u8 == P::KIND as u8 && word.is_variant(kind, index);
        // SAFETY: only this leaf makes a word of that kind and index.
        if is_own { Some(Self(unsafe { P::decode(word, index) })) } else { None }
    }
}

// SAFETY: the second tree's indices start after the first one's.
unsafe impl<A: Variants, B: Variants> Variants for Choice<A, B> {
    const COUNTS: Counts = A::COUNTS.plus(B::COUNTS);

    #[inline(always)]
    fn encode(self, before: Counts) -> PackedWord {
        match self {
            Self::First(first) => first.encode(before),
            Self::Second(second) => second.encode(before.plus(A::COUNTS)),
        }
    }

    #[inline(always)]
    unsafe fn decode(word: PackedWord, kind: Kind, before: Counts) -> Option<Self> {
        // SAFETY: each tree gets the counts that `encode` gave it.
        unsafe {
            if let Some(first) = A::decode(word, kind, before) {
                return Some(Self::First(first));
            }
            B::decode(word, kind, before.plus(A::COUNTS)).map(Self::Second)
        }
    }
}

// SAFETY: only the payload changes.
unsafe impl<'new, P: Rebind<'new, Output: Sized>> Rebind<'new> for Only<P> {
    type Output = Only<P::Output>;
}

// SAFETY: as for `Only`.
unsafe impl<'new, A: Rebind<'new, Output: Sized>, B: Rebind<'new, Output: Sized>> Rebind<'new> for Choice<A, B> {
    type Output = Choice<A::Output, B::Output>;
}

/// A fact about two trees of variants, in a form that can bound an associated type.
///
/// # Safety
/// `Old` rebinds to `New`.
pub unsafe trait RebindsTo<'new, Old, New> {}

// SAFETY: this is the definition.
unsafe impl<'new, Old: Rebind<'new, Output = New>, New> RebindsTo<'new, Old, New> for () {}

/// What comes before a whole tree. Its units take the first small tag.
const fn start<V: Variants>() -> Counts {
    if V::COUNTS.of(Kind::Unit) > 0 { Counts::NONE.and(Kind::Small) } else { Counts::NONE }
}

#[inline(always)]
pub(super) fn encode<V: Variants>(variants: V) -> PackedWord {
    const {
        if let Some(why) = V::COUNTS.excess() {
            panic!("{}", why);
        }
    }
    variants.encode(const { start::<V>() })
}

/// # Safety
/// [`encode`] gave the word for a `V`, or for a tree that rebinds to it. Its pointer is current.
#[inline(always)]
pub(super) unsafe fn decode<V: Variants>(word: PackedWord) -> V {
    let before = const { start::<V>() };
    // SAFETY: one leaf made the word, with these counts before it.
    unsafe {
        // Floats come first, so that they cost one comparison whatever the optimizer makes of the rest.
        if let Some(float) = V::decode(word, Kind::Float, before) {
            float
        } else if let Some(pointer) = V::decode(word, Kind::Pointer, before) {
            pointer
        } else if let Some(small) = V::decode(word, Kind::Small, before) {
            small
        } else {
            hint::assert_unchecked(word.is_unit());
            V::decode(word, Kind::Unit, before).unwrap_unchecked()
        }
    }
}
