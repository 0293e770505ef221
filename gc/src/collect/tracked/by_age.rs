//! A list of entries about objects, sorted into old and young without any memory to spare.

use crate::{
    memory::{Block, BlockKind},
    object::Object,
};
use std::ops::{Deref, DerefMut, Range};

/// What a list holds for one object.
pub(in crate::collect) trait Entry {
    fn object(&self) -> Object;
}

impl Entry for Object {
    fn object(&self) -> Object {
        *self
    }
}

impl<T> Entry for (Object, T) {
    fn object(&self) -> Object {
        self.0
    }
}

/// The old entries come first, and the others have not been through a collection as old ones.
pub(in crate::collect) struct ByAge<T> {
    entries: Vec<T>,
    old: usize,
}

impl<T> Default for ByAge<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), old: 0 }
    }
}

impl<T: Entry> ByAge<T> {
    pub(super) fn old(&self) -> &[T] {
        &self.entries[..self.old]
    }

    pub(super) fn young(&self) -> &[T] {
        &self.entries[self.old..]
    }

    /// For adding young entries, and for changing the capacity.
    pub(super) fn storage(&mut self) -> &mut Vec<T> {
        &mut self.entries
    }

    /// Keeps the young entries for which `follow`, which updates them, returns true. Those whose
    /// objects a minor collection did not leave young become old.
    pub(super) fn follow_young(&mut self, mut follow: impl FnMut(&mut T) -> bool) {
        let mut kept = self.old;
        for index in self.old..self.entries.len() {
            if follow(&mut self.entries[index]) {
                self.entries.swap(kept, index);
                if Block::of(self.entries[kept].object()).kind() != BlockKind::Survivor {
                    self.entries.swap(self.old, kept);
                    self.old += 1;
                }
                kept += 1;
            }
        }
        self.entries.truncate(kept);
    }

    pub(super) fn promote_all(&mut self) {
        self.old = self.entries.len();
    }

    #[inline(never)]
    pub(super) fn retain(&mut self, mut keeps: impl FnMut(&mut T) -> bool) {
        let (mut index, old) = (0, self.old);
        self.entries.retain_mut(|entry| {
            let keeps = keeps(entry);
            self.old -= usize::from(!keeps && index < old);
            index += 1;
            keeps
        });
    }

    pub(super) fn retain_young(&mut self, mut keeps: impl FnMut(&mut T) -> bool) {
        self.entries.extract_if(self.old.., |entry| !keeps(entry)).for_each(drop);
    }

    pub(super) fn remove_old(&mut self, range: Range<usize>) {
        assert!(range.end <= self.old);
        self.old -= self.entries.drain(range).len();
    }
}

impl<T> Deref for ByAge<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.entries
    }
}

impl<T> DerefMut for ByAge<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.entries
    }
}
