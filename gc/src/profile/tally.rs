//! Sums over objects, and the table that shows them.

use super::Node;
use crate::config::Bytes;
use std::{cmp::Reverse, fmt, vec};

/// The number and the size of a group of objects. The fields are negative only in a [difference](super::Census::since).
///
/// ```
/// # use tenure::{profile::*, *};
/// # Heap::new().enter(|mc| {
/// let _kept = mc.root(mc.alloc(String::with_capacity(100)));
/// let strings: Tally = Graph::capture(mc).census().of::<String>();
/// assert_eq!((strings.count, strings.owned_bytes, strings.pinned_bytes), (1, 100, 0));
/// # });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many objects there are.
    pub count: i64,
    /// Their size in the heap, with their headers.
    pub bytes: i64,
    /// What they own outside the heap.
    pub owned_bytes: i64,
    /// The part of `bytes` that cannot move because it is pinned.
    pub pinned_bytes: i64,
}

impl Tally {
    pub(super) fn of(object: Node<'_>) -> Self {
        let [bytes, owned_bytes] = [object.bytes(), object.owned_bytes()].map(|n| n.try_into().unwrap_or(i64::MAX));
        Self { count: 1, bytes, owned_bytes, pinned_bytes: if object.is_pinned() { bytes } else { 0 } }
    }

    pub(super) fn sum<'a>(tallies: impl Iterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        tallies.for_each(|&tally| sum.add(tally));
        sum
    }

    // Saturating, as `owned_bytes` is whatever the program says.
    pub(super) fn add(&mut self, other: Self) {
        self.combine(other, i64::saturating_add);
    }

    pub(super) fn subtract(&mut self, other: Self) {
        self.combine(other, i64::saturating_sub);
    }

    fn combine(&mut self, other: Self, operation: impl Fn(i64, i64) -> i64) {
        *self = Self {
            count: operation(self.count, other.count),
            bytes: operation(self.bytes, other.bytes),
            owned_bytes: operation(self.owned_bytes, other.owned_bytes),
            pinned_bytes: operation(self.pinned_bytes, other.pinned_bytes),
        };
    }

    /// The bytes inside and outside the heap, by which reports are sorted.
    pub(super) fn size(self) -> i64 {
        self.bytes.saturating_add(self.owned_bytes)
    }
}

/// Sorts rows by size, and keeps the order of equal ones. It leaves out those that have cancelled out in a difference.
pub(super) fn biggest_first<K>(rows: impl IntoIterator<Item = (K, Tally)>) -> vec::IntoIter<(K, Tally)> {
    let mut rows: Vec<_> = rows.into_iter().filter(|(_, tally)| *tally != Tally::default()).collect();
    rows.sort_by_key(|(_, tally)| Reverse(tally.size()));
    rows.into_iter()
}

/// Writes tallies in columns. The names come last, as they can be of any length.
pub(super) struct Table<'a, 'f> {
    f: &'a mut fmt::Formatter<'f>,
    is_difference: bool,
}

impl<'a, 'f> Table<'a, 'f> {
    pub(super) fn start(f: &'a mut fmt::Formatter<'f>, subject: &str, is_difference: bool) -> Result<Self, fmt::Error> {
        write!(f, "{:>10}{:>12}{:>12}{:>12}  {subject}", "count", "bytes", "owned", "pinned")?;
        Ok(Self { f, is_difference })
    }

    /// Writes as many rows as the formatter's precision allows, and one for the rest.
    pub(super) fn rows(&mut self, mut rows: impl ExactSizeIterator<Item = (impl fmt::Display, Tally)>) -> fmt::Result {
        let limit = self.f.precision().unwrap_or(usize::MAX);
        rows.by_ref().take(limit).try_for_each(|(name, tally)| self.row(name, tally))?;
        let (left_out, mut rest) = (rows.len(), Tally::default());
        rows.for_each(|(_, tally)| rest.add(tally));
        if left_out == 0 { Ok(()) } else { self.row(format_args!("({left_out} more)"), rest) }
    }

    pub(super) fn row(&mut self, name: impl fmt::Display, tally: Tally) -> fmt::Result {
        let sign = |n: i64| match n.signum() {
            -1 => "-",
            1 if self.is_difference => "+",
            _ => "",
        };
        let count = format!("{}{}", sign(tally.count), tally.count.unsigned_abs());
        let [bytes, owned, pinned] = [tally.bytes, tally.owned_bytes, tally.pinned_bytes]
            .map(|n| format!("{}{}", sign(n), Bytes(n.unsigned_abs())));
        write!(self.f, "\n{count:>10}{bytes:>12}{owned:>12}{pinned:>12}  {name}")
    }
}
