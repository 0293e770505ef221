//! Keeping the process under its memory limit, as far as collecting can.
//!
//! The heap may have what the rest of the process leaves of the limit, less a reserve. That bounds
//! two things: its blocks, and its blocks together with what its objects own. They differ because
//! memory that the global allocator has kept can serve owned memory again, but not blocks.
//!
//! The limit is soft. A full collection always leaves some room, even past the limit, so a heap that
//! is too big is collected at a bounded rate, and it is for the system to refuse it memory.

use super::{Known, Need};
use crate::{
    config::tunables::{MIN_SOFT_ROOM_BYTES, RESERVE_SHARE, SOFT_ROOM_SHARE},
    platform::process::ProcessMemory,
};

#[derive(Default)]
pub(super) struct SoftLimit {
    /// The most bytes of blocks that fit, if there is a limit.
    max_blocks: Option<usize>,
    /// The footprint without the heap's blocks.
    rest: usize,
    /// The part of that which objects own, or did own and the allocator has kept.
    for_owned: usize,
    /// How far the process is past its limit even without the heap's blocks.
    excess: usize,
    /// The heap after the last full collection.
    floor: Known,
}

impl SoftLimit {
    pub(super) fn note(&mut self, memory: ProcessMemory, known: Known) {
        let rest = memory.footprint.saturating_sub(known.blocks());
        self.for_owned = self.for_owned.saturating_sub(self.rest.saturating_sub(rest)).max(known.outside);
        self.rest = rest;
        self.max_blocks = memory.quota.map(|quota| {
            let allowed = (quota.limit - quota.limit / RESERVE_SHARE).saturating_add(known.blocks());
            self.excess = quota.used.saturating_sub(allowed);
            allowed.saturating_sub(quota.used)
        });
    }

    pub(super) fn note_full_collection(&mut self, known: Known) {
        self.floor = known;
    }

    /// For each bound, the room that is left, and the room that the last full collection left.
    fn rooms(&self, known: Known) -> impl Iterator<Item = (usize, usize)> {
        let total = |known: Known| known.occupied.saturating_add(known.outside);
        let least = (total(self.floor) / SOFT_ROOM_SHARE).max(MIN_SOFT_ROOM_BYTES);
        let bounds = self.max_blocks.map(|max_blocks| {
            let max_total = max_blocks.saturating_add(self.for_owned).saturating_sub(self.excess);
            [(max_blocks, self.floor.occupied, known.occupied), (max_total, total(self.floor), total(known))]
        });
        bounds.into_iter().flatten().map(move |(max, floor, used)| {
            let whole = max.saturating_sub(floor).max(least);
            (floor.saturating_add(whole).saturating_sub(used), whole)
        })
    }

    pub(super) fn room(&self, known: Known) -> usize {
        self.rooms(known).map(|(left, _)| left).min().unwrap_or(usize::MAX)
    }

    pub(super) fn need(&self, known: Known) -> Need {
        let need = |(left, whole)| match () {
            () if left <= whole / 4 => Need::Now,
            () if left <= whole / 2 => Need::Soon,
            () => Need::None,
        };
        self.rooms(known).map(need).max().unwrap_or(Need::None)
    }

    pub(super) fn bytes_to_return(&self, budget: usize, known: Known) -> usize {
        let Some(max_blocks) = self.max_blocks else { return 0 };
        known.blocks().saturating_add(budget).saturating_sub(max_blocks).min(known.free.saturating_sub(budget))
    }
}
