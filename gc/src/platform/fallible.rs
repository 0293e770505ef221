//! Using the global allocator without depending on it.
//!
//! # A collection needs no memory
//!
//! A collection is most needed when memory has run out, and Rust's usual answer to that is to abort.
//! So nothing that a safepoint runs, apart from `verify` and the program's own code, allocates in a
//! way that can abort. Each of the collector's lists is of one of three sorts:
//!
//! | Sort | Lists |
//! |---|---|
//! | It is linked through what it lists. | Blocks, free extents, discovered weak cells. |
//! | Its room was reserved when an object was made. | Objects with destructors, and the dead among them. |
//! | It grows with [`TryPush`], and has a slower way to do without. | All others. Each says what that way is. |

use std::collections::TryReserveError;

/// The global allocator had no memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Refused;

impl From<TryReserveError> for Refused {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

/// A vector's ways to grow and shrink that cannot abort.
pub(crate) trait TryPush<T> {
    fn try_push(&mut self, item: T) -> Result<(), Refused>;

    /// Keeps the items that it had added before a refusal.
    fn try_extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), Refused>;

    /// Moves all of `other` to its end, or nothing.
    fn try_append(&mut self, other: &mut Self) -> Result<(), Refused>;

    /// Moves to a buffer with room for `capacity` items, if that is smaller and can be had.
    /// `shrink_to` would abort if it could not.
    fn try_shrink(&mut self, capacity: usize);
}

impl<T> TryPush<T> for Vec<T> {
    #[inline(always)]
    fn try_push(&mut self, item: T) -> Result<(), Refused> {
        if self.len() == self.capacity() {
            return grow_and_push(self, item);
        }
        self.push(item);
        Ok(())
    }

    fn try_extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), Refused> {
        let mut items = items.into_iter();
        self.try_reserve(items.size_hint().0)?;
        items.try_for_each(|item| self.try_push(item))
    }

    #[inline(never)]
    fn try_append(&mut self, other: &mut Self) -> Result<(), Refused> {
        self.try_reserve(other.len())?;
        self.append(other);
        Ok(())
    }

    #[inline(never)]
    fn try_shrink(&mut self, capacity: usize) {
        let (capacity, mut smaller) = (capacity.max(self.len()), Vec::new());
        if capacity < self.capacity() && smaller.try_reserve_exact(capacity).is_ok() {
            smaller.append(self);
            *self = smaller;
        }
    }
}

#[cold]
#[inline(never)]
fn grow_and_push<T>(vector: &mut Vec<T>, item: T) -> Result<(), Refused> {
    vector.try_reserve(1)?;
    // The test spares the binary a second way to grow.
    (vector.len() != vector.capacity()).then(|| vector.push(item)).ok_or(Refused)
}

/// A vector of `len` items that `make` makes.
#[inline(never)]
pub(crate) fn try_repeat<T>(len: usize, make: impl FnMut() -> T) -> Result<Vec<T>, Refused> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(len)?;
    vector.resize_with(len, make);
    Ok(vector)
}

pub(crate) fn try_collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>, Refused> {
    let mut vector = Vec::new();
    vector.try_extend(items).map(|()| vector)
}
