//! NaN-boxing: how a packed value's 64 bits say what it is.
//!
//! ```text
//!  top 12 bits   7 bits     45 bits
//!  all ones      1 to 63    a `bool`, a `char` or an integer; or which of the variants without a field
//!  all ones      64 to 127  an object's address, less the zeros of its alignment
//!  anything else is an `f64`
//! ```
//!
//! Only a NaN can look like the first two rows, and every NaN is stored as one that does not.
//!
//! The top 19 bits are the *tag*. Each variant with a field has its own, and an enum's tags are consecutive, from the
//! border between the two rows outwards. So unpacking is a test for a float and one `switch`, of which a `match` keeps only
//! the cases that it needs.

use crate::{
    object::Object,
    platform::{
        Address, WORD,
        copies::{ADDRESS_BITS, USES_BOTH_ENDS},
    },
};

const TAG_SHIFT: u32 = 45;
const TAG_BITS: u32 = u64::BITS - TAG_SHIFT;
const INFINITY_TAG: u64 = f64::NEG_INFINITY.to_bits() >> TAG_SHIFT;
const FIRST_POINTER_TAG: u64 = INFINITY_TAG + 64;
const UNIT_TAG: u64 = FIRST_POINTER_TAG - 1;
const QUIET_NAN: u64 = 0x7ff8 << 48;

/// The low bits of an address that are left out.
const ALIGNMENT_BITS: u32 = ADDRESS_BITS.saturating_sub(TAG_SHIFT);

const _: () = assert!(1 << ALIGNMENT_BITS <= WORD, "every object is aligned to a word");

pub(super) const MAX_POINTERS: usize = ((1 << TAG_BITS) - FIRST_POINTER_TAG) as usize;
/// The variants without a field may take one more tag.
pub(super) const MAX_SMALL: usize = (UNIT_TAG - 1 - INFINITY_TAG) as usize;
/// No enum is so long, but a hand-written tree can double at each level, and its index must stay out of the tag.
pub(super) const MAX_UNITS: usize = 1 << 31;

/// What a variant holds.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// Nothing.
    Unit,
    /// Up to 32 bits.
    Small,
    /// An `f64`.
    Float,
    /// The address of an object.
    Pointer,
}

/// The bits of a packed value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct PackedWord(u64);

impl PackedWord {
    #[inline(always)]
    pub(super) fn of_float(float: f64) -> Self {
        if float.is_nan() {
            std::hint::cold_path();
            return Self(QUIET_NAN);
        }
        Self(float.to_bits())
    }

    /// Here and below, `index` counts the variants of the kind, and is within their limit.
    #[inline(always)]
    pub(super) fn of_unit(index: usize) -> Self {
        Self(UNIT_TAG << TAG_SHIFT | index as u64)
    }

    /// The index is not zero if the enum has variants without a field.
    #[inline(always)]
    pub(super) fn of_small(index: usize, bits: u32) -> Self {
        Self((UNIT_TAG - index as u64) << TAG_SHIFT | u64::from(bits))
    }

    #[inline(always)]
    pub(super) fn of_pointer(index: usize, target: Object) -> Self {
        Self((FIRST_POINTER_TAG + index as u64) << TAG_SHIFT).with_target(target)
    }

    #[inline(always)]
    fn tag(self) -> u64 {
        self.0 >> TAG_SHIFT
    }

    /// For an enum that has variants without a field.
    #[inline(always)]
    pub(super) fn is_unit(self) -> bool {
        self.tag() == UNIT_TAG
    }

    /// Whether it is of that variant. For a unit, the word [is one](Self::is_unit).
    #[inline(always)]
    pub(super) fn is_variant(self, kind: Kind, index: usize) -> bool {
        match kind {
            Kind::Unit => self.small() == index as u32,
            Kind::Small => self.tag() == UNIT_TAG - index as u64,
            Kind::Float => self.tag() <= INFINITY_TAG,
            Kind::Pointer => self.tag() == FIRST_POINTER_TAG + index as u64,
        }
    }

    #[inline(always)]
    pub(super) fn float(self) -> f64 {
        f64::from_bits(self.0)
    }

    #[inline(always)]
    pub(super) fn small(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub(crate) fn is_pointer(self) -> bool {
        self.0 >= FIRST_POINTER_TAG << TAG_SHIFT
    }

    /// The address in a pointer.
    #[inline(always)]
    pub(crate) fn address(self) -> Address {
        let (high, shift) = (self.0 << TAG_BITS, TAG_BITS - ALIGNMENT_BITS);
        Address(if USES_BOTH_ENDS { (high as i64 >> shift) as usize } else { (high >> shift) as usize })
    }

    /// The address in a pointer whose variant is known. Subtracting the tag takes one instruction less than masking it.
    #[inline(always)]
    pub(super) fn address_of_variant(self, index: usize) -> Address {
        if USES_BOTH_ENDS {
            return self.address();
        }
        let tag = (FIRST_POINTER_TAG + index as u64) << TAG_SHIFT << ALIGNMENT_BITS;
        Address((self.0 << ALIGNMENT_BITS).wrapping_sub(tag) as usize)
    }

    /// The same variant, pointing to `target`.
    #[inline(always)]
    pub(crate) fn with_target(self, target: Object) -> Self {
        let address = target.address().0 as u64 >> ALIGNMENT_BITS;
        // Elsewhere, a heap has no block whose address reaches into the tag.
        Self(self.tag() << TAG_SHIFT | if USES_BOTH_ENDS { address % (1 << TAG_SHIFT) } else { address })
    }
}
