//! Cheap estimates of the memory that containers own.

use crate::object::{Meter, Trace};
use std::any::Any;
use std::ffi::{CString, OsString};
use std::mem::needs_drop;
use std::path::PathBuf;

/// The most elements of one container that an estimate looks at.
const SAMPLE_SIZE: usize = 16;

/// A buffer with room for `capacity` values of `T`.
#[inline]
pub(super) fn buffer<T>(capacity: usize) -> usize {
    capacity.saturating_mul(size_of::<T>())
}

/// A hash table with room for `capacity` entries, each of which has a control byte.
#[inline]
pub(super) fn hash_table<Entry>(capacity: usize) -> usize {
    capacity.saturating_mul(size_of::<Entry>() + 1)
}

/// What `len` elements own, judged by some that are spread evenly over them.
#[inline]
pub(super) fn by_index<'a, T: Trace + 'a>(
    meter: &mut Meter<'a>,
    len: usize,
    element: impl Fn(usize) -> &'a T,
) -> usize {
    if needs_drop::<T>() && meter.is_exact() {
        return exact((0..len).map(|index| element(index).__measure(meter)));
    }
    let indices = (0..len).step_by(len.div_ceil(SAMPLE_SIZE).max(1));
    extrapolate::<T>(false, len, indices.map(|index| element(index).__measure(meter)))
}

/// What `len` elements own, judged by the first few.
#[inline]
pub(super) fn elements<'a, T: Trace + 'a>(
    meter: &mut Meter<'a>,
    len: usize,
    all: impl Iterator<Item = &'a T>,
) -> usize {
    extrapolate::<T>(meter.is_exact(), len, all.map(|element| element.__measure(meter)))
}

/// Like [`elements`], for keys and other elements that are only known to be `'static`.
#[inline]
pub(super) fn keys<'a, K: 'static>(meter: &Meter<'_>, len: usize, all: impl Iterator<Item = &'a K>) -> usize {
    extrapolate::<K>(meter.is_exact(), len, all.map(untraced))
}

/// What a value that need not be `Trace` owns, if it is one of the usual strings.
#[inline]
pub(super) fn untraced<T: 'static>(value: &T) -> usize {
    fn measure<Known: Trace + 'static>(value: &dyn Any) -> Option<usize> {
        value.downcast_ref().map(Known::owned_bytes)
    }
    measure::<String>(value)
        .or_else(|| measure::<Box<str>>(value))
        .or_else(|| measure::<Vec<u8>>(value))
        .or_else(|| measure::<Box<[u8]>>(value))
        .or_else(|| measure::<PathBuf>(value))
        .or_else(|| measure::<OsString>(value))
        .or_else(|| measure::<CString>(value))
        .unwrap_or(0)
}

/// It is out of line, so that a measurement by samples stays small enough to inline.
#[inline(never)]
fn exact(sizes: impl Iterator<Item = usize>) -> usize {
    sizes.fold(0, usize::saturating_add)
}

/// Exact up to [`SAMPLE_SIZE`] elements. Beyond that the largest sample counts only once: one huge
/// element among a million small ones must not look like a heap far past its limit.
#[inline]
fn extrapolate<T>(is_exact: bool, len: usize, sizes: impl Iterator<Item = usize>) -> usize {
    if !needs_drop::<T>() {
        return 0;
    }
    if is_exact {
        return exact(sizes);
    }
    let (mut sampled, mut sum, mut largest) = (0, 0usize, 0);
    for size in sizes.take(SAMPLE_SIZE) {
        sampled += 1;
        sum = sum.saturating_add(size);
        largest = largest.max(size);
    }
    if len <= SAMPLE_SIZE {
        return sum;
    }
    let typical = (sum - largest) / (sampled - 1);
    sum.saturating_add(typical.saturating_mul(len - sampled))
}
