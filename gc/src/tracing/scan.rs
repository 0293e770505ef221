//! Finding the pointers in an object, for any pass.

use super::{
    Findings,
    work::{ArraySlice, WorkList},
};
use crate::{
    memory::CARD_BYTES,
    mutator::RootRef,
    object::{Elements, Object, PackedWord, PointerMap, Scan, Slot, Tracer, TypeInfo, Visitor},
    platform::{Address, WORD},
};
use std::ops::Range;

/// A pass that scans objects. The provided methods are compiled for each pass.
///
/// The unsafe ones share a contract: the caller [may touch](super#who-may-touch-an-object) the
/// value, and the descriptor, map or elements that it gives are the value's own.
pub(super) trait Scanner: Visitor + Sized {
    fn work(&mut self) -> &mut WorkList;

    fn findings(&mut self) -> &mut Findings;

    /// The same pass, as the variant that scans what is not worth a copy in each loop.
    #[inline(always)]
    fn outlined(&mut self) -> &mut impl Scanner {
        self
    }

    /// Takes the bytes of a value or of some elements that were scanned, with what their containers hold.
    /// [`Scanner::scan_object`] tells it only of a sequence, so that copying pays nothing for it.
    #[inline(always)]
    fn count(&mut self, _bytes: usize) {}

    /// Comes after each part of a large array that has a holder of its own.
    #[inline(always)]
    fn end_part(&mut self, _array: Object) {}

    #[inline]
    fn scan_root(&mut self, root: &RootRef) {
        // SAFETY: the reference stands for a rooted value that nothing else is using, with its descriptor.
        unsafe { self.scan_value(root.value(), root.info(), false) }
    }

    /// # Safety
    /// See the trait.
    #[inline(always)]
    unsafe fn scan_object(&mut self, object: Object, info: &'static TypeInfo, is_old: bool) {
        self.findings().holder = object.address();
        // SAFETY: the descriptor says which of these fits the object.
        unsafe {
            match info.scan {
                Scan::Bitmap | Scan::Never => self.scan_bitmap(object.address(), info.pointers.bits()),
                Scan::Packed => self.scan_mapped(object.address(), info.pointers),
                Scan::Traced => _ = self.scan_traced(object.address(), info, is_old),
                Scan::Sequence => self.outlined().scan_sequence(object, info, is_old),
            }
        }
    }

    /// Like [`Scanner::scan_object`], in little code, and it counts the object's bytes.
    ///
    /// # Safety
    /// See the trait.
    #[inline]
    unsafe fn scan_out_of_line(&mut self, object: Object, info: &'static TypeInfo, is_old: bool) {
        self.findings().holder = object.address();
        // SAFETY: the descriptor says which of these fits the object.
        unsafe {
            match info.scan {
                Scan::Sequence => self.scan_sequence(object, info, is_old),
                _ => self.scan_value(object.address(), info, is_old),
            }
        }
    }

    /// Scans a root, or the fixed part of an object.
    ///
    /// # Safety
    /// See the trait.
    #[inline(never)]
    unsafe fn scan_value(&mut self, value: Address, info: &'static TypeInfo, is_old: bool) {
        // SAFETY: the map is the value's own.
        let bytes = unsafe {
            match info.pointers.bitmap() {
                Some(bits) => {
                    self.scan_mapped(value, info.pointers);
                    mapped_bytes(bits | info.pointers.packed_bits())
                }
                None => self.scan_traced(value, info, is_old),
            }
        };
        self.count(bytes);
    }

    /// # Safety
    /// See the trait.
    #[inline(always)]
    unsafe fn scan_bitmap(&mut self, value: Address, mut bits: u64) {
        while bits != 0 {
            let slot = value + bits.trailing_zeros() as usize * WORD;
            bits &= bits - 1;
            // SAFETY: each word that a bitmap names is null or a pointer to an object.
            unsafe {
                let pointer = slot.as_ptr::<*mut u8>().read();
                if !pointer.is_null() {
                    self.visit_slot(Slot::at(slot), Object::at(Address::of(pointer)));
                }
            }
        }
    }

    /// Scans by both of the map's bitmaps.
    ///
    /// # Safety
    /// See the trait.
    #[inline(always)]
    unsafe fn scan_mapped(&mut self, value: Address, map: PointerMap) {
        let mut packed_bits = map.packed_bits();
        // SAFETY: the map is the value's own.
        unsafe {
            self.scan_bitmap(value, map.bits());
            while packed_bits != 0 {
                self.scan_packed(value + packed_bits.trailing_zeros() as usize * WORD);
                packed_bits &= packed_bits - 1;
            }
        }
    }

    /// # Safety
    /// See the trait. A packed value starts at `slot`.
    #[inline(always)]
    unsafe fn scan_packed(&mut self, slot: Address) {
        // SAFETY: such a word has an object's address if it is a pointer.
        unsafe {
            let word = slot.as_ptr::<PackedWord>().read();
            if word.is_pointer() {
                self.visit_slot(Slot::packed(slot), Object::at(word.address()));
            }
        }
    }

    /// Returns the bytes of the value and of its containers' elements.
    ///
    /// # Safety
    /// See the trait.
    #[inline(always)]
    unsafe fn scan_traced(&mut self, value: Address, info: &'static TypeInfo, is_old: bool) -> usize {
        let mut element_bytes = 0;
        Tracer::with(self, covered(value..value + info.size(), is_old), |tracer| {
            // SAFETY: the function is the value's own, and nothing else is using the value.
            unsafe { (info.trace)(value, tracer) };
            element_bytes = tracer.element_bytes();
        });
        info.size().wrapping_add(element_bytes)
    }

    /// # Safety
    /// See the trait.
    #[inline(never)]
    unsafe fn scan_sequence(&mut self, object: Object, info: &'static TypeInfo, is_old: bool) {
        let len = object.len(info);
        // SAFETY: the fixed part and the first `len` elements hold values, and are parts of the object.
        unsafe {
            if ArraySlice::stride(object, info).is_some() {
                let whole = ArraySlice { array: object, has_fixed_part: true, elements: 0..len };
                if self.work().slices.push(whole.clone()).is_err() {
                    self.scan_slice(whole);
                }
                return;
            }
            if !info.pointers.is_none() {
                self.scan_value(object.address(), info, is_old);
            }
            if let Some(elements) = info.elements.filter(|elements| !elements.pointers.is_none()) {
                self.scan_elements(object.address() + info.size(), len, elements, is_old);
            }
        }
    }

    /// # Safety
    /// See the trait.
    #[inline(never)]
    unsafe fn scan_slice(&mut self, slice: ArraySlice) {
        let info = slice.array.info();
        let elements = info.elements.expect("a slice is part of an array");
        if slice.has_fixed_part {
            self.findings().holder = slice.array.address();
            // SAFETY: only one slice of an array has its fixed part.
            unsafe { self.scan_value(slice.array.address(), info, true) };
            self.end_part(slice.array);
        }
        let mut next = slice.array.address() + info.size() + slice.elements.start * elements.size;
        // A slice can wait from one pause to the next, while its array shrinks.
        let mut left = slice.elements.end.min(slice.array.len(info)).saturating_sub(slice.elements.start);
        // Each run of elements starts on one card, so dirtying that card has the whole run scanned again.
        while left > 0 {
            let run = (CARD_BYTES - next.0 % CARD_BYTES).div_ceil(elements.size).min(left);
            self.findings().holder = next;
            // SAFETY: the run lies within both the slice and the array's length.
            unsafe { self.scan_elements(next, run, elements, true) };
            self.end_part(slice.array);
            next = next + run * elements.size;
            left -= run;
        }
    }

    /// # Safety
    /// See the trait. `first` starts `len` such elements.
    #[inline(never)]
    unsafe fn scan_elements(&mut self, first: Address, len: usize, elements: Elements, is_old: bool) {
        let (mut bytes, starts) = (len * elements.size, (0..len).map(|index| first + index * elements.size));
        // SAFETY: the map and the function are those of the elements.
        unsafe {
            match elements.pointers.bitmap() {
                Some(bits) if elements.pointers.packed_bits() == 0 => {
                    for at in starts {
                        self.scan_bitmap(at, bits);
                    }
                }
                Some(_) if elements.size == size_of::<PackedWord>() => {
                    for at in starts {
                        self.scan_packed(at);
                    }
                }
                Some(_) => {
                    for at in starts {
                        self.scan_mapped(at, elements.pointers);
                    }
                }
                None => Tracer::with(self, covered(first..first + len * elements.size, is_old), |tracer| {
                    (elements.trace)(first, len, tracer);
                    bytes = tracer.element_bytes();
                }),
            }
        }
        self.count(bytes);
    }
}

/// The bytes of a value up to the last pointer in its bitmap.
#[inline(always)]
fn mapped_bytes(bits: u64) -> usize {
    (u64::BITS - bits.leading_zeros()) as usize * WORD
}

#[inline(always)]
fn covered(value: Range<Address>, is_old: bool) -> Range<Address> {
    if is_old { value } else { Tracer::ALL_COVERED }
}
