//! The young entries of weak tables, which are copied only once their keys are judged.
//!
//! An entry with a young key is listed for [reference processing](crate::tracing::references) where it
//! is, and its slot is left as it is. If it is then cleared, it was never copied. If it is kept, it ages
//! with its key, so that an old table does not promote the entries of short-lived keys.

use super::{Evacuator, General};
use crate::{
    memory::{Bitmap, Block, BlockKind},
    object::{Object, Visitor, WeakRef, WeakSlot, WeakTable},
    platform::Address,
    tracing::references::Reachability,
};
use std::mem;

/// Whether an object that the pass has reached is old after it.
fn ends_up_old(object: Object) -> bool {
    Block::of(object).kind() != BlockKind::Survivor
}

/// Whether the pass has yet to copy or keep `entry`, which a slot points to or a list holds.
pub(super) fn is_waiting(entry: Object) -> bool {
    matches!(Block::of(entry).kind(), BlockKind::Eden | BlockKind::Aged | BlockKind::InPlace)
        && !Bitmap::Starts.contains(entry)
}

impl General<'_, '_> {
    pub(super) fn visit_or_list_entry(&mut self, slot: &WeakSlot) {
        let is_undecided = |cell: &WeakRef<'_>| {
            is_waiting(cell.holder()) && cell.key().is_some_and(|key| !Block::of(key).kind().is_old())
        };
        let Some(cell) = WeakRef::in_slot(slot).filter(is_undecided) else { return slot.keep(self) };
        // The cell's own pointers stay as they are, so that the scan of its copy notes those that are young.
        let was_promoting = mem::replace(&mut self.0.is_promoting, self.0.promotes_all);
        cell.strong_targets().for_each(|target| _ = self.visit(target));
        self.0.is_promoting = was_promoting;
        self.0.discovered.cells.push(cell);
    }
}

impl Evacuator<'_, '_> {
    /// Copies or keeps an entry that [is waiting](is_waiting), as the leader, and returns its cell.
    pub(super) fn keep_waiting<'c>(&mut self, cell: WeakRef<'c>) -> WeakRef<'c> {
        let table = cell.table().and_then(Self::reached).expect("a waiting entry's table is reached");
        // SAFETY: the leader runs alone, and has scanned the table, as it drains its work before it looks at a cell.
        let table = unsafe { WeakTable::open(table) }.shard(cell.hash);
        let (slot, is_slot_old) = (table.slot_of(&cell), table.array().is_some_and(ends_up_old));
        let is_key_old = cell.key().and_then(Self::reached).is_some_and(ends_up_old);
        self.findings.holder = Address::of(slot);
        self.begin_holder(self.promotes_all || is_slot_old && is_key_old);
        slot.keep(General::of(self));
        let cell = WeakRef::in_slot(slot).expect("the slot has the entry");
        if is_slot_old && !ends_up_old(cell.holder()) {
            self.findings.keep_holder_dirty();
        }
        cell
    }
}
