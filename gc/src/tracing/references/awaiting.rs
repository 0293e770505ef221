//! The ephemerons whose keys are not reached.
//!
//! An ephemeron is looked at when it is found, and once more when its key is reached, so a chain takes linear
//! time. For that, the key gets [`Flags::AWAITED`], and the worker that reaches an object with that flag
//! reports it. If there is no memory to file it under its key, it is looked at in every round instead.

use super::Reachability;
use crate::{
    memory::BLOCK_BYTES,
    object::{DiscoveredList, Flags, Object, WeakRef},
    platform::{fallible::Refused, hash::AddressMap},
};
use std::collections::hash_map::IntoValues;

type ByKey = AddressMap<Object, OfKey>;
/// Most keys have one ephemeron.
type OfKey = DiscoveredList<1>;

#[derive(Default)]
pub(in crate::tracing) struct Awaiting {
    /// Those whose keys have the flag. Each block of keys has a map, as one for all would be slow to grow in a slice.
    by_block: AddressMap<usize, ByKey>,
    /// Those for which the maps had no memory.
    pub(super) unfiled: DiscoveredList,
}

fn block_number(key: Object) -> usize {
    key.address().0 / BLOCK_BYTES
}

impl Awaiting {
    pub(super) fn is_empty(&self) -> bool {
        self.by_block.is_empty() && self.unfiled.is_empty()
    }

    pub(super) fn insert(&mut self, key: Object, cell: WeakRef<'_>) {
        if self.unfiled.is_empty() && self.by_block.try_reserve(1).is_ok() {
            let by_key = self.by_block.entry(block_number(key)).or_default();
            if by_key.try_reserve(1).is_ok() {
                key.add_flags(Flags::AWAITED);
                return by_key.entry(key).or_default().push(cell);
            }
        }
        self.unfiled.push(cell);
    }

    pub(in crate::tracing) fn of_key(&self, key: Object) -> Result<impl Iterator<Item = WeakRef<'_>>, Refused> {
        let cells = self.by_block.get(&block_number(key)).and_then(|by_key| by_key.get(&key));
        self.unfiled.is_empty().then(|| cells.into_iter().flat_map(DiscoveredList::iter)).ok_or(Refused)
    }

    /// Takes the ephemerons of a key that a worker has reported.
    pub(super) fn take_reached<W: Reachability>(&mut self, key: Object) -> OfKey {
        W::reached(key).expect("only a key that is reached is reported").remove_flags(Flags::AWAITED);
        self.by_block.get_mut(&block_number(key)).and_then(|by_key| by_key.remove(&key)).unwrap_or_default()
    }

    /// Moves those of every key that is reached to `list`, for when reports were lost.
    pub(super) fn take_all_reached<W: Reachability>(&mut self, list: &mut DiscoveredList) {
        for by_key in self.by_block.values_mut() {
            for (key, mut cells) in by_key.extract_if(|&key, _| W::reached(key).is_some()) {
                W::reached(key).inspect(|key| key.remove_flags(Flags::AWAITED));
                list.append(&mut cells);
            }
        }
    }

    /// Forgets them all. No key has moved.
    pub(super) fn clear(mut self) {
        for (key, mut cells) in self.by_block.into_values().flatten() {
            key.remove_flags(Flags::AWAITED);
            cells.clear();
        }
        self.unfiled.clear();
    }

    /// The keys keep the flag, as they are dead.
    pub(super) fn into_cells(self) -> Cells {
        Cells {
            blocks: self.by_block.into_values(),
            keys: IntoValues::default(),
            of_key: OfKey::default(),
            unfiled: self.unfiled,
        }
    }
}

/// The ephemerons that were [`Awaiting`], to be taken one at a time.
#[derive(Default)]
pub(super) struct Cells {
    blocks: IntoValues<usize, ByKey>,
    keys: IntoValues<Object, OfKey>,
    of_key: OfKey,
    unfiled: DiscoveredList,
}

impl Cells {
    pub(super) fn pop<'a>(&mut self) -> Option<WeakRef<'a>> {
        if !self.unfiled.is_empty() {
            return self.unfiled.pop();
        }
        while self.of_key.is_empty() {
            match self.keys.next() {
                Some(of_key) => self.of_key = of_key,
                None => self.keys = self.blocks.next()?.into_values(),
            }
        }
        self.of_key.pop()
    }
}
