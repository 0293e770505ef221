//! A table that is kept aside, with the entries that are not in it yet.

use super::Linker;
use crate::{
    heap::Mutator,
    object::Trace,
    persist::{
        codecs::Table,
        progress::{Progress, Stopped},
    },
    sizing::OutOfMemory,
};
use std::{
    any::TypeId,
    hash::{BuildHasher, RandomState},
    mem,
};

type Entry<'gc, T> = (<T as Table<'gc>>::Key, <T as Table<'gc>>::Value);

pub(super) struct Pending<'gc, T: Table<'gc>> {
    /// The real table, or its stand-in while that is in place.
    pub(super) table: T,
    /// With their positions among all entries. After a filling, they are those whose keys seemed to be there already.
    pub(super) left_out: Vec<(usize, Entry<'gc, T>)>,
    /// The sum of the keys' hashes at the last filling in a cycle, and the hasher that gave them.
    fingerprint: Option<(u64, RandomState)>,
}

#[derive(Default)]
pub(super) struct Filled {
    pub(super) has_changed: bool,
    pub(super) has_duplicate: bool,
}

impl<'gc, T: Table<'gc>> Pending<'gc, T> {
    pub(super) fn new(mc: &'gc Mutator, entries: Vec<Entry<'gc, T>>) -> Result<Self, OutOfMemory> {
        let table = T::with_room(mc, entries.len())?;
        Ok(Self { table, left_out: entries.into_iter().enumerate().collect(), fingerprint: None })
    }

    /// What the table will own once it is filled. One whose storage is in the heap reports that itself.
    pub(super) fn bytes_outside_heap(&self) -> usize {
        let entries = self.left_out.iter().map(|(_, entry)| entry.owned_bytes());
        match self.table.storage_bytes() {
            0 => 0,
            storage => entries.fold(storage, usize::saturating_add),
        }
    }

    pub(super) fn fill_once(&mut self, mc: &'gc Mutator, progress: &Progress) -> Result<(), Stopped> {
        for (_, (key, value)) in mem::take(&mut self.left_out) {
            if !progress.require_room(self.table.insert(mc, key, value))? {
                return Err(progress.duplicate_key());
            }
        }
        Ok(())
    }

    /// Fills it anew, unless every key is in it and has the hash that it had.
    fn fill_again(&mut self, mc: &'gc Mutator) -> Result<Filled, OutOfMemory> {
        let (old, hasher) = self.fingerprint.take().unzip();
        let hasher = hasher.unwrap_or_default();
        let mut new = 0u64;
        let mut add = |key: &T::Key| new = new.wrapping_add(hasher.hash_one(key));
        self.left_out.iter().for_each(|(_, (key, _))| add(key));
        // SAFETY: the table is aside, where the keys' code cannot reach its entries.
        unsafe { self.table.each(&mut |key, _| add(key)) };
        self.fingerprint = Some((new, hasher));

        let left_out = self.left_out.len();
        if old != Some(new) || left_out > 0 {
            for (position, (key, value)) in self.drain(mc).into_iter().enumerate() {
                if self.table.contains(mc, &key) {
                    self.left_out.push((position, (key, value)));
                } else {
                    self.table.insert(mc, key, value)?;
                }
            }
        }
        let has_changed = old != Some(new) || self.left_out.len() != left_out;
        Ok(Filled { has_changed, has_duplicate: !self.left_out.is_empty() })
    }

    /// Takes all entries, in the order of the file.
    fn drain(&mut self, mc: &'gc Mutator) -> Vec<Entry<'gc, T>> {
        let (mut inside, mut all) = (self.table.drain(mc).into_iter(), Vec::new());
        for (position, entry) in mem::take(&mut self.left_out) {
            all.extend(inside.by_ref().take(position - all.len()));
            all.push(entry);
        }
        all.extend(inside);
        all
    }
}

/// A [`Pending`] of any type.
pub(super) trait AnyPending<'gc> {
    fn table_type(&self) -> TypeId;

    fn link(&mut self, index: usize, linker: &mut Linker<'gc>) -> Result<(), Stopped>;

    fn fill(&mut self, mc: &'gc Mutator, progress: &Progress, is_in_cycle: bool) -> Result<Filled, Stopped>;
}

impl<'gc, T: Table<'gc>> AnyPending<'gc> for Pending<'gc, T> {
    fn table_type(&self) -> TypeId {
        typeid::of::<T>()
    }

    fn link(&mut self, index: usize, linker: &mut Linker<'gc>) -> Result<(), Stopped> {
        linker.link_pending(index, self)
    }

    fn fill(&mut self, mc: &'gc Mutator, progress: &Progress, is_in_cycle: bool) -> Result<Filled, Stopped> {
        match is_in_cycle {
            true => progress.require_room(self.fill_again(mc)),
            false => self.fill_once(mc, progress).map(|()| Filled::default()),
        }
    }
}
