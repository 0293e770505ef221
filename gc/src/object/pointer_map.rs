//! Where a type keeps its pointers, worked out at compile time.

use crate::platform::WORD;
use std::{
    fmt,
    hash::{Hash, Hasher},
};

/// Describes where a type keeps its [`Gc`](crate::Gc) pointers: nowhere, at fixed offsets, or wherever
/// [`Trace::trace`](crate::Trace::trace) finds them.
///
/// `#[derive(Trace)]` builds the map. A hand-written `Trace` uses [`NONE`](Self::NONE) or [`TRACED`](Self::TRACED). The
/// map of a type that has pointers can change between releases.
///
/// ```
/// use tenure::{Gc, PointerMap, Trace};
///
/// assert_eq!(String::POINTERS, PointerMap::NONE);
/// assert_eq!(<Option<Gc<u8>>>::POINTERS.bitmap(), Some(0b1));
/// assert_eq!(<Option<Gc<u8>>>::POINTERS, <Gc<u8>>::POINTERS);
/// assert_eq!(<Vec<Gc<u8>>>::POINTERS, PointerMap::TRACED);
/// ```
#[derive(Clone, Copy, Eq)]
pub struct PointerMap {
    bits: u64,
    packed_bits: u64,
    traced: bool,
    /// The type is a bare, thin `Gc`, so the language guarantees that `None` of it is null.
    null_niche: bool,
}

impl PointerMap {
    /// The type holds no `Gc`, and the collector never looks inside it.
    ///
    /// ```
    /// # use tenure::*;
    /// assert_eq!(<(u64, String)>::POINTERS, PointerMap::NONE);
    /// ```
    pub const NONE: Self = Self::of_bits(0);

    /// The collector calls `trace` to find the pointers. This is correct for every type.
    ///
    /// ```
    /// # use tenure::*;
    /// assert_eq!(<Vec<Gc<u8>>>::POINTERS, PointerMap::TRACED);
    /// ```
    pub const TRACED: Self = Self { traced: true, ..Self::NONE };

    pub(crate) const THIN_POINTER: Self = Self { null_niche: true, ..Self::of_bits(1) };

    pub(crate) const PACKED: Self = Self { packed_bits: 1, ..Self::NONE };

    const fn of_bits(bits: u64) -> Self {
        Self { bits, packed_bits: 0, traced: false, null_niche: false }
    }

    /// Returns a bitmap in which bit `n` says that word `n` of a value is always a `Gc` or null. Returns `None` if the
    /// collector calls `trace` instead.
    ///
    /// ```
    /// # use tenure::*;
    /// assert_eq!(<Gc<u8>>::POINTERS.bitmap(), Some(0b1));
    /// assert_eq!(<Vec<Gc<u8>>>::POINTERS.bitmap(), None);
    /// ```
    #[inline(always)]
    pub const fn bitmap(self) -> Option<u64> {
        if self.traced { None } else { Some(self.bits) }
    }

    /// Returns a bitmap in which bit `n` says that a [`Packed`](crate::Packed) value with pointer variants starts at
    /// word `n`. Such words are not in [`bitmap`](Self::bitmap). Returns `None` if the collector calls `trace` instead.
    ///
    /// ```
    /// # use tenure::*;
    /// # #[derive(Clone, Copy, Trace, Pack)] enum Value<'gc> { Nil, Boxed(Gc<'gc, i64>) }
    /// assert_eq!(<Packed<Value>>::POINTERS.packed_bitmap(), Some(0b1));
    /// assert_eq!(<Gc<u8>>::POINTERS.packed_bitmap(), Some(0));
    /// ```
    #[inline(always)]
    pub const fn packed_bitmap(self) -> Option<u64> {
        if self.traced { None } else { Some(self.packed_bits) }
    }

    /// The packed bitmap of a map that is known to have one.
    #[inline(always)]
    pub(crate) const fn packed_bits(self) -> u64 {
        self.packed_bits
    }

    /// Whether the type is a thin `Gc`, or a transparent wrapper of one.
    pub(crate) const fn is_bare_pointer(self) -> bool {
        self.null_niche
    }

    /// The bitmap of a map that is known to have one.
    #[inline(always)]
    pub(crate) const fn bits(self) -> u64 {
        self.bits
    }

    /// Whether the type holds no `Gc`.
    ///
    /// ```
    /// # use tenure::*;
    /// assert!(String::POINTERS.is_none() && !<Gc<u8>>::POINTERS.is_none());
    /// ```
    #[inline(always)]
    pub const fn is_none(self) -> bool {
        !self.traced && self.bits | self.packed_bits == 0
    }

    /// Adds a field that is always present, `offset` bytes into the value.
    pub(crate) const fn with_field(self, offset: usize, field: Self) -> Self {
        let word = offset / WORD;
        if field.is_none() {
            self
        } else if self.traced
            || field.traced
            || !offset.is_multiple_of(WORD)
            || word > (field.bits | field.packed_bits).leading_zeros() as usize
        {
            Self::TRACED
        } else {
            Self {
                packed_bits: self.packed_bits | field.packed_bits << word,
                ..Self::of_bits(self.bits | field.bits << word)
            }
        }
    }

    /// Adds a part that has no fixed place, such as a field of an enum.
    pub(crate) const fn with_traced(self, part: Self) -> Self {
        if part.is_none() { self } else { Self::TRACED }
    }

    /// The map of an `Option` of the type.
    pub(crate) const fn optional(self) -> Self {
        if self.null_niche { Self::of_bits(self.bits) } else { Self::NONE.with_traced(self) }
    }
}

impl PartialEq for PointerMap {
    fn eq(&self, other: &Self) -> bool {
        (self.bitmap(), self.packed_bitmap()) == (other.bitmap(), other.packed_bitmap())
    }
}

impl Hash for PointerMap {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.bitmap(), self.packed_bitmap()).hash(state);
    }
}

impl fmt::Debug for PointerMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.bitmap(), self.packed_bits) {
            (None, _) => f.write_str("Traced"),
            (Some(0), 0) => f.write_str("None"),
            (Some(bits), 0) => write!(f, "Bitmap({bits:#b})"),
            (Some(bits), packed) => write!(f, "Bitmap({bits:#b}, packed: {packed:#b})"),
        }
    }
}
