//! The memory that containers own.
//!
//! Every element is counted. A sample could be wrong by any factor, and the result can fail an allocation.

use crate::object::{Meter, Trace};
use std::any::Any;
use std::ffi::{CString, OsString};
use std::mem::needs_drop;
use std::path::PathBuf;

/// A buffer with room for `capacity` values of `T`. It exists, so the product cannot overflow.
#[inline]
pub(super) fn buffer<T>(capacity: usize) -> usize {
    capacity.wrapping_mul(size_of::<T>())
}

/// A hash table with room for `capacity` entries, each of which has a control byte.
#[inline]
pub(super) fn hash_table<Entry>(capacity: usize) -> usize {
    capacity.wrapping_mul(size_of::<Entry>() + 1)
}

/// What `all` the elements of a container own.
#[inline]
pub(super) fn elements<'a, T: Trace + 'a>(meter: &mut Meter<'a>, all: impl IntoIterator<Item = &'a T>) -> usize {
    if needs_drop::<T>() && !meter.leaves_out::<T>() {
        sum(all.into_iter().map(|element| element.__measure(meter)))
    } else {
        0
    }
}

/// Like [`elements`], for keys and other elements that are only known to be `'static`.
#[inline]
pub(super) fn keys<'a, K: 'static>(meter: &mut Meter<'_>, all: impl IntoIterator<Item = &'a K>) -> usize {
    if needs_drop::<K>() && !meter.leaves_out::<K>() { sum(all.into_iter().map(untraced)) } else { 0 }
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

#[inline]
pub(super) fn sum(sizes: impl Iterator<Item = usize>) -> usize {
    sizes.fold(0, usize::saturating_add)
}
