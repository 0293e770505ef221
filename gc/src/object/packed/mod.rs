//! An enum of numbers and pointers in eight bytes.

mod encoding;
mod variants;

pub use encoding::{Kind, PackedWord};
pub use variants::{CheckedPayload, Choice, Counts, Only, Payload, RebindsTo, Variants};
pub(crate) use variants::{decode_pointer, encode_pointer, pointer_payloads};

use super::{PointerMap, Rebind, Slot, Trace, Tracer};
use crate::platform::Address;
use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
};

/// Derives [`Pack`](trait@Pack) for a `Copy` enum, so that it can be stored in a [`Packed`].
///
/// Each variant has either no field, or one field of these types:
///
/// | Field | Most variants with such a field |
/// |---|---|
/// | `f64` | One |
/// | A one-word pointer: a `Gc` of a sized or a [`Thin`](crate::Thin) type, an `AnyGc`, a `GcFn`, a `Weak` and the like | 64 |
/// | `bool`, `char`, or an integer of up to 32 bits | 62 |
///
/// Anything else is a compile error at the variant. `#[trace(crate = ..)]` applies to this derive too.
///
/// ```
/// use tenure::{Gc, Pack, Packed, Thin, Trace};
///
/// #[derive(Clone, Copy, Trace, Pack)]
/// enum Value<'gc> {
///     Nil,
///     Integer(i32),
///     Float(f64),
///     Text(Gc<'gc, Thin<str>>),
/// }
///
/// assert_eq!(size_of::<Packed<Value>>(), 8);
/// ```
pub use tenure_derive::Pack;

/// An enum that fits in a [`Packed`]. [Derive it](macro@Pack): its items are not part of the API.
///
/// ```
/// use tenure::{Pack, Packed};
///
/// fn round_trip<T: Pack>(value: T) -> T {
///     Packed::new(value).get()
/// }
/// # #[derive(Clone, Copy, tenure::Trace, Pack)] enum Value { Nil }
/// # assert!(matches!(round_trip(Value::Nil), Value::Nil));
/// ```
///
/// # Safety
/// The two conversions, to and from the packed form, only move a variant's field. They must not follow a pointer, which
/// is not yet valid while a saved graph is being loaded. *The derive writes each variant and its counterpart once, and
/// uses both as a pattern and as an expression.*
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be packed into one word",
    note = "add `#[derive(Pack)]` to a `Copy` enum of numbers and one-word pointers"
)]
pub unsafe trait Pack: Copy + Trace + HasVariants {
    #[doc(hidden)]
    fn __into_variants(self) -> Self::Variants;

    #[doc(hidden)]
    fn __from_variants(variants: Self::Variants) -> Self;
}

/// Names an enum's variants. Unlike [`Pack`](trait@Pack), it asks nothing of the enum's parameters.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be packed into one word",
    note = "add `#[derive(Pack)]` to a `Copy` enum of numbers and one-word pointers"
)]
pub trait HasVariants {
    /// Their tree.
    type Variants: Variants;
}

/// Proves that an enum's variants rebind to those of `New`.
///
/// The compiler checks the bound of `Proof` once, where the derive implements this. As a where clause of `Rebind` it
/// would be checked at each use, and without end if a variant points to a cell or an array of the packed enum itself.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be packed into one word",
    note = "add `#[derive(Pack)]` to a `Copy` enum of numbers and one-word pointers"
)]
pub trait Repack<'new>: HasVariants {
    /// The enum under the new lifetime.
    type New: HasVariants;

    /// Always `()`.
    type Proof: RebindsTo<'new, Self::Variants, <Self::New as HasVariants>::Variants>;
}

/// An enum of numbers and pointers, packed into eight bytes on every target: an interpreter's NaN-boxed value.
///
/// It is `Copy`, and can be stored wherever a [`Gc`](crate::Gc) can. The collector finds its pointer without calling
/// `trace`, and never mistakes a float for a pointer. Every float is unpacked bit for bit, except that a NaN may become
/// another NaN.
///
/// Comparing, hashing and formatting use the unpacked value. An `Option<Packed<T>>` takes more than eight bytes, so
/// give the enum a variant for "nothing" instead.
///
/// ```
/// use tenure::{Gc, GcCell, Heap, Pack, Packed, Trace};
///
/// #[derive(Clone, Copy, Trace, Pack)]
/// enum Value<'gc> {
///     Nil,
///     Number(f64),
///     Pair(Gc<'gc, [GcCell<Packed<Value<'gc>>>; 2]>),
/// }
///
/// Heap::new().enter(|mc| {
///     let pair = mc.alloc([Value::Number(1.5), Value::Nil].map(|value| GcCell::new(Packed::new(value))));
///     let list = mc.root(Packed::new(Value::Pair(pair)));
///     mc.collect();
///     let Value::Pair(pair) = list.get(mc).get() else { unreachable!() };
///     assert!(matches!(pair[0].get().get(), Value::Number(1.5)));
///     assert_eq!(size_of_val(&*pair), 16);
/// });
/// ```
#[repr(transparent)]
pub struct Packed<T: Pack> {
    word: PackedWord,
    /// Naming them through `T` also makes this invariant, as a subtype could have other variants.
    variants: PhantomData<T::Variants>,
}

impl<T: Pack> Packed<T> {
    /// Packs `value`.
    ///
    /// ```
    /// # use tenure::*;
    /// # #[derive(Clone, Copy, Trace, Pack)] enum Value { Nil, Letter(char) }
    /// assert!(matches!(Packed::new(Value::Letter('é')).get(), Value::Letter('é')));
    /// ```
    #[inline(always)]
    pub fn new(value: T) -> Self {
        Self { word: variants::encode(value.__into_variants()), variants: PhantomData }
    }

    /// Unpacks the value. A `match` on the result tests only for the variants that it names.
    ///
    /// ```
    /// # use tenure::*;
    /// # #[derive(Clone, Copy, Trace, Pack)] enum Value { Nil, Number(f64) }
    /// let Value::Number(zero) = Packed::new(Value::Number(-0.0)).get() else { unreachable!() };
    /// assert!(zero.is_sign_negative());
    /// ```
    #[inline(always)]
    pub fn get(self) -> T {
        // SAFETY: `new` encoded the word, and since then `Rebind` has kept the variants and `Trace` the pointer.
        T::__from_variants(unsafe { variants::decode(self.word) })
    }

    /// Whether both are the same variant with the same bits, in one comparison.
    ///
    /// So pointers are compared by identity, a NaN is the same as a NaN, and `0.0` is not the same as `-0.0`.
    ///
    /// ```
    /// # use tenure::*;
    /// # #[derive(Clone, Copy, Trace, Pack)] enum Value<'gc> { Boxed(Gc<'gc, i64>) }
    /// # Heap::new().enter(|mc| {
    /// let [first, twin] = [7, 7].map(|number| Packed::new(Value::Boxed(mc.alloc(number))));
    /// assert!(first.is_same(first) && !first.is_same(twin));
    /// # });
    /// ```
    #[inline(always)]
    pub fn is_same(self, other: Self) -> bool {
        self.word == other.word
    }
}

// SAFETY: the value is one such word, and is visited if it has a pointer.
unsafe impl<T: Pack> Trace for Packed<T> {
    const POINTERS: PointerMap =
        if T::Variants::COUNTS.of(Kind::Pointer) == 0 { PointerMap::NONE } else { PointerMap::PACKED };

    #[inline(always)]
    fn trace(&mut self, tracer: &mut Tracer) {
        if self.word.is_pointer() {
            // SAFETY: the collector has the value to itself, and by rule 1 of `Trace` it stays in place.
            tracer.gather(unsafe { Slot::packed(Address((&raw mut self.word).expose_provenance())) });
        }
    }
}

// SAFETY: the word stands for the variants, and `Repack` proves that rebinding those gives the new ones.
unsafe impl<'new, T> Rebind<'new> for Packed<T>
where
    T: Pack + Rebind<'new, Output: Pack> + Repack<'new, New = <T as Rebind<'new>>::Output>,
{
    type Output = Packed<T::Output>;
}

impl<T: Pack> Clone for Packed<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Pack> Copy for Packed<T> {}

impl<T: Pack> From<T> for Packed<T> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Pack + Default> Default for Packed<T> {
    #[inline]
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Pack + PartialEq> PartialEq for Packed<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T: Pack + Eq> Eq for Packed<T> {}

impl<T: Pack + PartialOrd> PartialOrd for Packed<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.get().partial_cmp(&other.get())
    }
}

impl<T: Pack + Ord> Ord for Packed<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.get().cmp(&other.get())
    }
}

impl<T: Pack + Hash> Hash for Packed<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

impl<T: Pack + fmt::Debug> fmt::Debug for Packed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl<T: Pack + fmt::Display> fmt::Display for Packed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
