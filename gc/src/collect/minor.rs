//! A minor collection. Its work follows the survivors, the dirty cards and the listed roots, and
//! not the size of the old generation or the amount of garbage.

use super::{Parts, major::MajorCycle, remembered::ToRescan};
use crate::{
    config::tunables::SERIAL_OBJECTS,
    mutator::World,
    platform::clock::Stopwatch,
    sizing::{MinorPlan, MinorSummary, PauseKind},
    tracing::{MinorPass, MinorRules, WorkList},
};

/// `kind` is that of the pause that it starts.
pub(super) fn collect(
    world: &World<'_>,
    parts: &mut Parts,
    major: &mut MajorCycle,
    work: &mut WorkList,
    kind: PauseKind,
    plan: MinorPlan,
) -> MinorSummary {
    let stopwatch = Stopwatch::start();
    let rules = MinorRules {
        promotes_all: major.needs_empty_nursery(kind),
        ages_all: kind == PauseKind::OldOnly,
        finalizes: !matches!(kind, PauseKind::Full(_)),
        is_in_cycle: !major.is_idle(),
        is_marking: major.is_marking(),
    };
    let unused_bytes = world.retire_tlabs();
    parts.spaces.nursery.close(unused_bytes, plan.blocks_to_copy);
    if plan.is_in_place {
        // A thread's last block is nearly empty, as taking it is what made the pause due.
        parts.spaces.nursery.keep_eden_except(world.threads());
    }
    parts.workers.serial_objects = plan.serial_objects;
    let (used_before, vacated_before) = (parts.spaces.store.used_bytes(), parts.spaces.vacated.bytes());
    let summary = empty_nursery(world, parts, major, work, rules, plan.ceiling);
    parts.workers.serial_objects = SERIAL_OBJECTS;
    let young_blocks = parts.spaces.vacated.bytes() - vacated_before + summary.blocks_in_place;
    MinorSummary {
        young_bytes: young_blocks.saturating_add_signed(-unused_bytes),
        blocks_for_copies: parts.spaces.store.used_bytes().saturating_sub(used_before),
        dead: parts.tracked.destructors.dead_count(),
        time: stopwatch.elapsed(),
        ..summary
    }
}

fn empty_nursery(
    world: &World<'_>,
    Parts { spaces, remembered, tracked, workers }: &mut Parts,
    major: &mut MajorCycle,
    work: &mut WorkList,
    rules: MinorRules,
    ceiling: usize,
) -> MinorSummary {
    let (heap, mut summary) = (spaces.store.heap(), MinorSummary::default());
    let ToRescan { cards, blocks } = remembered.take(world, spaces);
    summary.cards = cards.len();
    let space = spaces.copy_space(ceiling);
    let mut pass = MinorPass::new(world, &space, work, blocks, rules);

    // Drain the remembered set before the roots: what it reaches is promoted at once, so most
    // cards come out clean.
    // SAFETY: the pass is new, so it has promoted nothing.
    unsafe { pass.add_cards(heap, &cards, &remembered.off_heap().lock().unwritten) };
    tracked.pins.flag_young();
    tracked.pins.young().for_each(|object| pass.promote(object));
    pass.drain(workers);
    summary.roots = pass.scan_roots();
    pass.complete(workers);
    let outcome = pass.finish(work, major.marking());

    (summary.owned_by_aged, summary.owned_by_promoted) = tracked.follow_young(world);
    // SAFETY: the pass started from all that can point to a young object: the remembered set, the
    // pins and the listed roots. It ran until it had no work, and `tracked` has followed the survivors.
    summary.blocks_in_place = unsafe { spaces.retire_young(outcome.any_kept) };
    summary.survived = outcome.survived;
    (summary.rescanned_bytes, summary.unsplit_bytes) = (outcome.rescanned_bytes, outcome.unsplit_bytes);
    // Only now do the blocks that were promoted in place have clean cards to dirty.
    remembered.record(outcome.findings);
    summary
}
