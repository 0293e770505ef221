//! Numbers that follow objects from one snapshot to the next. Until the first one, there are none.

use super::by_age::ByAge;
use crate::{object::Object, platform::Address};
use rustc_hash::FxHashMap;
use std::{mem, panic::Location};

/// A snapshot writes twice the number plus one, in 32 bits.
const MAX_ID: usize = (u32::MAX / 2) as usize;

/// What tells a root from the others, and from one capture to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RawRoot {
    /// That of its slot, or of the pinned object. Neither moves.
    pub(in crate::collect) address: Address,
    /// Where it was made. A pin has no place.
    pub(crate) place: Option<&'static Location<'static>>,
}

#[derive(Default)]
pub(in crate::collect) struct Ids {
    last: u32,
    roots: FxHashMap<RawRoot, u32>,
    pub(super) objects: ByAge<(Object, u32)>,
}

impl Ids {
    /// Returns the numbers of the heap, the roots and the objects, in that order. It forgets all
    /// others. `index_of` says where an object is in that order.
    pub(in crate::collect) fn assign(
        &mut self,
        roots: &[RawRoot],
        objects: &[Object],
        index_of: impl Fn(Object) -> Option<usize>,
    ) -> Vec<u32> {
        let mut ids = vec![0; 1 + roots.len() + objects.len()];
        // Starting again spoils one comparison, where wrapping would give two objects one number.
        if ids.len() > MAX_ID.saturating_sub(self.last as usize) {
            *self = Self::default();
        }
        for (root, id) in roots.iter().zip(&mut ids[1..]) {
            *id = self.roots.remove(root).unwrap_or(0);
        }
        for &(object, id) in mem::take(&mut self.objects).iter() {
            index_of(object).inspect(|&index| ids[index] = id);
        }
        for id in ids[1..].iter_mut().filter(|id| **id == 0) {
            self.last += 1;
            *id = self.last;
        }
        self.roots = roots.iter().copied().zip(ids[1..].iter().copied()).collect();
        // The next minor collection finds out which are old.
        self.objects.storage().extend(objects.iter().copied().zip(ids[1 + roots.len()..].iter().copied()));
        ids
    }
}
