//! Compaction, which follows a minor collection that left no object young. One [round](evacuate) is:
//!
//! 1. Copy the objects out of some blocks. One that is pinned, or that finds no room, stays.
//! 2. Update every pointer to them.
//! 3. Free those blocks.
//!
//! A slice does one round, on a batch of the [collection set](super::collection_set). A compaction of
//! the [whole heap](compact_all) measures the old blocks and empties the emptiest. Each of its rounds
//! pays for a bigger next one, so it borrows a small part of the heap's size, and never a second copy.

use crate::{
    collect::Parts,
    memory::Block,
    mutator::World,
    platform::sort,
    sizing::{CompactionPlan, Goal},
    tracing::relocate::{Referrers, measure, relocate},
};

/// What one round did.
#[derive(Default)]
pub(super) struct Round {
    pub(super) bytes: usize,
    /// How many fewer bytes of blocks are in use. Tails count, as those of the copies are trimmed only later.
    pub(super) freed_bytes: isize,
    /// Whether an object stayed for lack of memory.
    has_run_out: bool,
}

/// Empties those of `blocks` that `moves` accepts when their turn comes, and opens the others.
/// `destructors` says where their objects are in that list, if that is known.
///
/// # Safety
/// No object is young. The blocks are swept old ones that are closed, each given once, with no object
/// in them that is yet to be dropped. `referrers` and `destructors` miss nothing.
pub(super) unsafe fn evacuate(
    world: &World<'_>,
    Parts { spaces, remembered, tracked, workers }: &mut Parts,
    ceiling: usize,
    blocks: &[Block],
    moves: &mut (dyn FnMut(Block) -> bool + Send),
    referrers: Referrers<'_>,
    destructors: Option<&[usize]>,
) -> Round {
    assert!(spaces.nursery.eden().is_empty() && spaces.nursery.aged().is_empty(), "no object is young");
    let (used_before, scans_all) = (spaces.store.whole_block_bytes(), matches!(referrers, Referrers::Anywhere));
    tracked.pins.flag_old();
    let moving = &mut blocks.iter().copied().filter(|&block| moves(block));
    // SAFETY: this function's contract includes that one's.
    let moved = unsafe { relocate(world, workers, spaces, ceiling, moving, referrers) };
    if moved.bytes > 0 {
        if scans_all {
            remembered.off_heap().lock().start_refresh();
        }
        remembered.record(moved.findings);
        if scans_all {
            remembered.off_heap().lock().end_refresh();
        }
        tracked.follow_compaction(destructors);
    }
    tracked.pins.unflag_old();
    // SAFETY: every pointer has been updated, in the heap, the roots and `tracked`, and nothing here awaits its destructor.
    unsafe { spaces.finish_evacuating(blocks.iter().copied()) };
    let freed_bytes = used_before.wrapping_sub(spaces.store.whole_block_bytes()) as isize;
    Round { bytes: moved.bytes, freed_bytes, has_run_out: moved.has_run_out }
}

/// Compacts the old generation, which has no cycle under way, and returns the bytes that it moved.
/// If there is no memory for a list of the blocks, it does nothing.
pub(in crate::collect) fn compact_all(world: &World<'_>, parts: &mut Parts, plan: CompactionPlan) -> usize {
    assert!(parts.spaces.old.unswept().is_empty(), "the sweep has ended");
    let Some((mut blocks, mut sizes)) = choose_blocks(world, parts, plan.goal) else { return 0 };
    let (mut budget, mut moved_bytes) = (plan.first_round_bytes, 0);
    while !blocks.is_empty() {
        let first = take_round(&mut sizes, budget);
        // Neighbours stay neighbours.
        sort::by_key(&mut blocks[first..], |&block| block);
        // SAFETY: no object is young, and `choose_blocks` returned only blocks that it had closed.
        let round =
            unsafe { evacuate(world, parts, plan.ceiling, &blocks[first..], &mut |_| true, Referrers::Anywhere, None) };
        blocks.truncate(first);
        moved_bytes += round.bytes;
        budget = budget.saturating_add_signed(round.freed_bytes);
        // Without memory to copy into, each further round would update the whole heap for one block.
        if round.has_run_out && round.freed_bytes <= 0 {
            break;
        }
    }
    // SAFETY: as for those that were emptied.
    blocks.into_iter().for_each(|block| unsafe { parts.spaces.old.open(block) });
    moved_bytes
}

/// Closes the blocks to empty, and returns them and their live bytes, the emptiest last. The others take the copies.
fn choose_blocks(world: &World<'_>, parts: &mut Parts, goal: Goal) -> Option<(Vec<Block>, Vec<usize>)> {
    let Parts { spaces, tracked, workers, .. } = parts;
    let count = spaces.old.swept().len();
    let (mut measured, mut blocks, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    measured.try_reserve_exact(count).and(blocks.try_reserve_exact(count)).and(sizes.try_reserve_exact(count)).ok()?;
    spaces.old.close_all();
    measured.extend(spaces.old.closed().map(|block| (block, 0, false)));
    tracked.pins.flag_old();
    workers.share(world, measured.iter_mut(), count, |(block, bytes, is_held)| (*bytes, *is_held) = measure(*block));
    tracked.pins.unflag_old();
    sort::by_key(&mut measured, |&(block, live_bytes, _)| (usize::MAX - live_bytes, block));
    for (block, live_bytes, is_held) in measured {
        // Moving the neighbours of a pinned object would free nothing.
        if goal.takes(live_bytes) && (!is_held || goal == Goal::MoveAll) {
            blocks.push(block);
            sizes.push(live_bytes);
        } else {
            // SAFETY: an earlier pause swept it, and this one's dead lie only in blocks that it promoted in place.
            unsafe { spaces.old.open(block) };
        }
    }
    Some((blocks, sizes))
}

/// Takes at least one size, and as many more as fit in `budget`. Returns how many are left.
fn take_round(sizes: &mut Vec<usize>, budget: usize) -> usize {
    let mut total = sizes.pop().unwrap_or(0);
    while let Some(bytes) = sizes.pop_if(|bytes| total + *bytes <= budget) {
        total += bytes;
    }
    sizes.len()
}
