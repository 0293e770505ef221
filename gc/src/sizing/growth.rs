//! Changes in what existing objects own, as the cells see them between collections.

use std::ops::Add;

/// Bytes gained, less bytes given up, by where the cells lie.
///
/// The sums are signed, so that taking a buffer out of a cell and putting it back comes to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Growth {
    pub(crate) young: isize,
    pub(crate) old: isize,
    /// In cells outside the heap's blocks, whose owner may be of any age, or no object at all.
    pub(crate) off_heap: isize,
    /// An estimate of what young cells gained deeper down. Like `off_heap`, it never counts against the limit.
    pub(crate) estimated: isize,
}

impl Growth {
    fn parts(self) -> [isize; 4] {
        [self.young, self.old, self.off_heap, self.estimated]
    }

    /// What it adds to the allocation that makes a collection due.
    pub(super) fn gained(self) -> usize {
        self.parts().into_iter().map(gain).fold(0, usize::saturating_add)
    }

    /// Whether some part has changed by at least `bytes`, either way.
    #[inline]
    pub(crate) fn reaches(self, bytes: usize) -> bool {
        self.parts().into_iter().any(|part| part.unsigned_abs() >= bytes)
    }
}

/// The change, if it is for the bigger.
pub(super) fn gain(change: isize) -> usize {
    change.max(0).unsigned_abs()
}

impl Add for Growth {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            young: self.young.saturating_add(other.young),
            old: self.old.saturating_add(other.old),
            off_heap: self.off_heap.saturating_add(other.off_heap),
            estimated: self.estimated.saturating_add(other.estimated),
        }
    }
}
