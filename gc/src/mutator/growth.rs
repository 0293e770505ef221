//! Charging a change in what a cell owns to the generation that the cell lies in.
//!
//! A cell takes a [shallow](Meter::shallow) measurement before and after each write, and [records](record) the
//! difference. The thread passes the sums on to its heap in steps, and a pause collects the rest.

use super::{Context, Listener};
use crate::{
    config::tunables::OWNED_REPORT_BYTES,
    memory::{Block, BlockKind},
    object::{Meter, Shallow, Trace},
    platform::Address,
    sizing::Growth,
};
use std::{cell::Cell, mem::needs_drop, sync::Weak};

/// What one thread's writes have changed.
pub(crate) struct GrowthLog {
    /// It is gone while the heap is being dropped.
    heap: Weak<dyn Listener>,
    unreported: Cell<Growth>,
    /// How far the young cells are below the most that they have owned since the last collection.
    below_peak: Cell<usize>,
    is_dropping: Cell<bool>,
}

/// Runs the destructors of the dead, which do not unwind. What they take out of their cells no longer counted.
pub(crate) fn while_dropping(destructors: impl FnOnce()) {
    if Context::is_barred() {
        return destructors();
    }
    // A destructor can drop another heap.
    let mut was_dropping = false;
    Context::with_current(|context| was_dropping = context.growth.is_dropping.replace(true));
    destructors();
    Context::with_current(|context| context.growth.is_dropping.set(was_dropping));
}

/// Notes that the cell at `cell` owned `before` bytes by a shallow measurement, and now owns `after`.
///
/// `exact` measures all of the new content. It is called only when the growth pays for that.
#[inline(always)]
pub(crate) fn record(cell: Address, before: usize, after: Shallow, exact: impl FnOnce() -> usize) {
    if after.is_partial {
        super::note_unmeasured();
    }
    if after.bytes != before
        && let Some(new_bytes) = charge(cell, before, after.bytes)
        && after.is_partial
    {
        estimate(cell, after.bytes, new_bytes, exact);
    }
}

/// Notes that the empty cell at `cell` is about to get `value` for good, which pays for an exact measurement.
#[inline]
pub(crate) fn measure_once<T: Trace>(cell: Address, value: &T) -> impl FnOnce() + use<T> {
    let bytes = if needs_drop::<T>() { value.owned_bytes() } else { 0 };
    move || {
        if needs_drop::<T>() {
            super::note_unmeasured();
        }
        if bytes != 0 {
            charge(cell, 0, bytes);
        }
    }
}

/// Runs `write`, which puts the value in the slot at `cell`, and returns what was there.
///
/// `exact` is as for [`record`].
#[inline(always)]
pub(crate) fn replace<T: Trace>(
    cell: Address,
    value: T,
    write: impl FnOnce(T) -> T,
    exact: impl FnOnce() -> usize,
) -> T {
    if !needs_drop::<T>() {
        return write(value);
    }
    let after = Meter::shallow(&value);
    let old = write(value);
    record(cell, Meter::shallow(&old).bytes, after, exact);
    old
}

/// Returns how much of the growth is new, if the cell is young and that is a good part of its size.
///
/// A buffer that is only moved about, or taken and put back, brings the young cells to no new peak.
#[cold]
#[inline(never)]
fn charge(cell: Address, before: usize, after: usize) -> Option<usize> {
    let signed = |bytes| isize::try_from(bytes).unwrap_or(isize::MAX);
    let (change, mut new_bytes) = (signed(after) - signed(before), 0);
    with_owner(cell, |context, kind| {
        let (log, none) = (&context.growth, Growth::default());
        log.add(match kind {
            _ if log.is_dropping.get() => none,
            None => Growth { off_heap: change, ..none },
            // Its object is dead.
            Some(BlockKind::Free) => none,
            Some(BlockKind::Old | BlockKind::Unswept | BlockKind::Evacuating) => Growth { old: change, ..none },
            Some(BlockKind::Eden | BlockKind::Aged | BlockKind::Survivor | BlockKind::InPlace) => {
                let room = log.below_peak.get().saturating_add(before);
                log.below_peak.set(room.saturating_sub(after));
                new_bytes = after.saturating_sub(room);
                Growth { young: change, ..none }
            }
        });
    });
    (new_bytes > after / 4).then_some(new_bytes)
}

/// Takes the new part of a buffer to hold its share of all that the elements own.
#[cold]
#[inline(never)]
fn estimate(cell: Address, shallow: usize, new_bytes: usize, exact: impl FnOnce() -> usize) {
    let share = exact().saturating_sub(shallow) as u128 * new_bytes as u128 / shallow as u128;
    let growth = Growth { estimated: share.try_into().unwrap_or(isize::MAX), ..Growth::default() };
    with_owner(cell, |context, _| context.growth.add(growth));
}

/// Runs `body` for the context of the heap that `cell` lies in, with the kind of its block. Nothing says which heap
/// owns a cell outside them all, so that is taken for the innermost.
fn with_owner(cell: Address, mut body: impl FnMut(&Context, Option<BlockKind>)) {
    let in_heap = |context: &Context| Block::find(cell, context.heap).map(|block| body(context, Some(block.kind())));
    if Context::find_attached(in_heap).is_none() {
        Context::with_current(|context| body(context, None));
    }
}

impl GrowthLog {
    pub(super) fn new(heap: Weak<dyn Listener>) -> Self {
        Self { heap, unreported: Cell::default(), below_peak: Cell::new(0), is_dropping: Cell::new(false) }
    }

    #[inline]
    fn add(&self, growth: Growth) {
        self.unreported.update(|earlier| earlier + growth);
        if self.unreported.get().reaches(OWNED_REPORT_BYTES) {
            self.report();
        }
    }

    #[cold]
    fn report(&self) {
        if self.heap.upgrade().is_some_and(|heap| heap.add_growth(self.unreported.get())) {
            self.unreported.take();
        }
    }

    /// Empties the log for a collection, and returns what it had, if anything.
    pub(crate) fn take(&self) -> Option<Growth> {
        self.below_peak.set(0);
        Some(self.unreported.take()).filter(|&growth| growth != Growth::default())
    }
}
