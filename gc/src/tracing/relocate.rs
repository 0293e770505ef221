//! Moving old objects, and updating the pointers to them.

use super::{
    Findings, Workers,
    cards::SortedCards,
    scan::Scanner,
    work::{Grey, RescanBlocks, WorkList},
    workers::{Hire, Team, Worker},
};
use crate::{
    memory::{Bitmap, Block, BlockKind, Words},
    mutator::World,
    object::{Flags, Object, Visitor},
    platform::{Address, outlined::Outlined},
    space::{CopySpace, OldAllocator, Spaces, identity},
};
use std::{mem, ops::Range};

/// The live bytes of a block, and whether an object in it cannot move. Its tail counts as alive,
/// since copies would leave as much.
pub(crate) fn measure(block: Block) -> (usize, bool) {
    Bitmap::Starts.objects(block).fold((block.tail_bytes(), false), |(bytes, is_held), object| {
        let header = object.header();
        (bytes + object.bytes(header), is_held || header.has(Flags::KEPT | Flags::PINNED))
    })
}

/// Where an old object is, once a round's objects have been copied.
#[inline(always)]
pub(crate) fn relocated(object: Object) -> Object {
    if Block::of(object).kind() == BlockKind::Evacuating { object.forwarded().unwrap_or(object) } else { object }
}

/// How to find the pointers to the objects that move, apart from those in the roots.
#[derive(Clone, Copy)]
pub(crate) enum Referrers<'a> {
    /// By scanning every old object.
    Anywhere,
    /// They are on these cards, or in the blocks that are emptied.
    On(&'a SortedCards),
}

/// What one round of moving did.
#[derive(Default)]
pub(crate) struct Moved {
    pub(crate) bytes: usize,
    /// Whether an object stayed for lack of memory.
    pub(crate) has_run_out: bool,
    pub(crate) findings: Findings,
}

/// Moves what it can out of `blocks`, which become `Evacuating`, and updates every pointer. The
/// copies take the heap to at most `ceiling`.
///
/// # Safety
/// No object is young. The blocks are swept old ones that are closed, each given once. `referrers`
/// covers every old object that points into them.
pub(crate) unsafe fn relocate(
    world: &World<'_>,
    workers: &mut Workers,
    spaces: &mut Spaces,
    ceiling: usize,
    blocks: &mut (dyn Iterator<Item = Block> + Send),
    referrers: Referrers<'_>,
) -> Moved {
    let (heap, space) = (spaces.store.heap(), spaces.copy_space(ceiling));
    let (mut movers, count) = (Outlined::new(Team::new(Mover::new(&space))), blocks.size_hint().1.unwrap_or(0));
    let mut updaters = Outlined::new(Team::new(Updater::default()));
    if let Referrers::On(cards) = referrers {
        // A slice's few blocks are not worth waking a worker for.
        let Updater { work, overflow, .. } = &mut updaters.leader;
        let mut list =
            |object| work.objects.push(Grey::old(object)).unwrap_or_else(|_| overflow.add(Block::of(object)));
        for block in blocks {
            // SAFETY: the block is closed, and no other worker is running.
            unsafe { movers.leader.empty(block, &mut list) };
            Bitmap::Starts.objects(block).for_each(&mut list);
        }
        cards.add_to(heap, work, overflow, &|_| Words::default());
    } else {
        // SAFETY: each block is closed, and goes to one worker.
        workers.for_each(world, &mut movers, blocks, count, |mover, block| unsafe { mover.empty(block, &mut drop) });
    }
    let mut moved = Moved::default();
    for mover in movers.iter_mut().rev() {
        moved.bytes += mover.moved_bytes;
        moved.has_run_out |= mover.has_run_out;
        space.keep_allocator(mem::take(&mut mover.old));
    }
    drop(movers);
    if moved.bytes > 0 {
        update(world, workers, spaces, referrers, &mut updaters);
        updaters.iter_mut().for_each(|updater| moved.findings.take_from(&mut updater.findings));
    }
    moved
}

fn update(
    world: &World<'_>,
    workers: &mut Workers,
    spaces: &Spaces,
    referrers: Referrers<'_>,
    team: &mut Team<Updater>,
) {
    world.scan_all_roots(&mut |root| team.leader.scan_root(root));
    if let Referrers::On(_) = referrers {
        // An object may be listed twice, which is sound only on one thread.
        while workers.step(world, team, usize::MAX) {}
        return;
    }
    // SAFETY: no other worker is running.
    spaces.large.old_objects().for_each(|object| unsafe { team.leader.scan_out_of_line(object, object.info(), true) });
    workers.drain(world, team);
    let blocks = spaces.old.swept();
    // SAFETY: each block goes to one worker, and updating an object touches no other's payload.
    workers.for_each(world, team, blocks.iter(), blocks.len(), |updater, block| unsafe { updater.rescan(block) });
}

#[repr(align(128))]
struct Mover<'a, 's> {
    space: &'a CopySpace<'s>,
    old: OldAllocator,
    moved_bytes: usize,
    has_run_out: bool,
}

impl<'a, 's> Mover<'a, 's> {
    #[inline(never)]
    fn new(space: &'a CopySpace<'s>) -> Self {
        Self { space, old: space.take_allocator(), moved_bytes: 0, has_run_out: false }
    }

    /// Copies what can move out of `block`, and passes each copy to `note`.
    ///
    /// # Safety
    /// The block is an old one that no allocator can get, and is this worker's alone.
    unsafe fn empty(&mut self, block: Block, note: &mut dyn FnMut(Object)) {
        block.set_kind(BlockKind::Evacuating);
        for object in Bitmap::Starts.objects(block) {
            let header = object.header();
            if header.has(Flags::KEPT | Flags::PINNED) {
                continue;
            }
            let shape = identity::shape_of_copy(object, header);
            let Some(payload) = self.old.take(shape, self.space) else {
                self.has_run_out = true;
                return;
            };
            // SAFETY: the block is this worker's, and the room was taken for that shape.
            let copy = unsafe { identity::move_to(object, header, payload) };
            Bitmap::Starts.remove(object);
            Bitmap::Starts.insert::<false>(copy);
            self.moved_bytes += shape.bytes();
            note(copy);
        }
    }
}

impl Hire for Mover<'_, '_> {
    fn hire(&self) -> Self {
        Self::new(self.space)
    }
}

#[derive(Default)]
#[repr(align(128))]
struct Updater {
    work: Outlined<WorkList>,
    overflow: RescanBlocks,
    findings: Outlined<Findings>,
}

impl Hire for Updater {
    fn hire(&self) -> Self {
        Self::default()
    }
}

impl Worker for Updater {
    fn work(&mut self) -> &mut WorkList {
        &mut self.work
    }

    unsafe fn run(&mut self, mut fuel: usize, _: bool) {
        // SAFETY: all that is scanned here came from this worker's list.
        unsafe {
            while fuel > 0 {
                if let Some(grey) = self.work.objects.pop() {
                    self.scan_out_of_line(grey.object(), grey.object().info(), true);
                    fuel -= 1;
                } else if let Some(piece) = self.work.pop_piece() {
                    fuel = fuel.saturating_sub(piece.cost());
                    self.scan_slice(piece);
                } else if !self.work.unpack_card(&mut self.overflow) {
                    return;
                }
            }
        }
    }

    /// The statistics count only the passes that look for live objects.
    fn take_scanned(&mut self) -> usize {
        0
    }

    fn take_overflowed(&mut self) -> Option<Block> {
        self.overflow.pop()
    }

    #[inline(never)]
    unsafe fn rescan(&mut self, block: Block) {
        for object in Bitmap::Starts.objects(block) {
            // SAFETY: the block is this worker's, and only objects that have not moved are in the bitmap.
            unsafe { self.scan_object(object, object.info(), true) };
        }
    }
}

// SAFETY: `relocated` returns the target or its copy.
unsafe impl Visitor for Updater {
    #[inline(always)]
    fn visit(&mut self, target: Object) -> Object {
        let target = relocated(target);
        self.findings.note_if_in_collection_set(Block::of(target));
        target
    }

    fn visit_outside_cell(&mut self, cell: Range<Address>) {
        self.findings.note_off_heap(cell);
    }
}

impl Scanner for Updater {
    fn work(&mut self) -> &mut WorkList {
        &mut self.work
    }

    fn findings(&mut self) -> &mut Findings {
        &mut self.findings
    }
}
