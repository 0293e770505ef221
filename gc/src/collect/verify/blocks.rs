//! Checks that every block is accounted for.

use super::{Moment, fail};
use crate::{
    memory::{BLOCK_BYTES, Bitmap, Block, BlockKind, Card, Extent, HeapId, list::BlockList},
    platform::{Address, hash::AddressSet},
    space::Spaces,
};

pub(super) fn check(spaces: &Spaces, is_marking: bool, moment: Moment) {
    let Spaces { store, nursery, old, large, vacated } = spaces;
    let mut check = Check { heap: store.heap(), is_marking, moment, seen: AddressSet::default(), bytes: 0 };
    check.blocks(nursery.eden(), &[BlockKind::Eden, BlockKind::InPlace]);
    check.blocks(nursery.aged(), &[BlockKind::Aged]);
    check.blocks(old.swept(), &[BlockKind::Old]);
    check.blocks(old.unswept(), &[BlockKind::Unswept]);
    for (firsts, kind) in large.lists() {
        check.extents(firsts, kind);
    }
    check.extents(vacated.firsts(), BlockKind::Free);
    let (used, listed) = (store.used_bytes(), check.bytes);
    if listed != used {
        fail(moment, format_args!("{used} bytes of blocks are in use, but {listed} are listed"));
    }
    store.for_each_free(&mut |extent| {
        for block in extent.blocks() {
            if block.tail_bytes() + block.trimmed_bytes() != 0 {
                fail(moment, format_args!("the free block at {:?} has a tail", block.start()));
            }
            check.block(block, &[BlockKind::Free]);
        }
    });
}

struct Check {
    heap: HeapId,
    is_marking: bool,
    moment: Moment,
    seen: AddressSet<Address>,
    /// Of the blocks that it has seen.
    bytes: usize,
}

impl Check {
    #[inline(never)]
    fn blocks(&mut self, blocks: &BlockList, kinds: &[BlockKind]) {
        blocks.iter().for_each(|block| self.block(block, kinds));
    }

    #[inline(never)]
    fn extents(&mut self, firsts: &BlockList, kind: BlockKind) {
        for first in firsts.iter() {
            Extent::starting_with(first).blocks().for_each(|block| self.block(block, &[kind]));
        }
    }

    fn block(&mut self, block: Block, kinds: &[BlockKind]) {
        let kind = block.kind();
        let may_have_marks = kind == BlockKind::Unswept || (kind == BlockKind::Old && self.is_marking);
        self.bytes += BLOCK_BYTES - block.trimmed_bytes();
        let fault = if !self.seen.insert(block.start()) {
            "is listed twice"
        } else if Block::find(block.start(), self.heap).is_none() {
            "belongs to another heap"
        } else if !kinds.contains(&kind) {
            "has the wrong kind for its list"
        } else if !Bitmap::Marks.is_empty(block) && !may_have_marks {
            "has marks"
        } else if !kind.is_old() && !Bitmap::Starts.is_empty(block) {
            "has old objects but is not old"
        } else if !kind.is_old() && Card::find(block.start()).is_some_and(Card::is_clean) {
            "has a clean card but is not old"
        } else if block.tail_bytes() != 0 && !is_clear_of_tail(block) {
            "has an object in its tail"
        } else {
            return;
        };
        fail(self.moment, format_args!("the {kind:?} block at {:?} {fault}", block.start()));
    }
}

fn is_clear_of_tail(block: Block) -> bool {
    let last = block.large_object().or_else(|| Bitmap::of_live(block).last(block));
    last.is_none_or(|last| last.end() <= block.end() - block.tail_bytes())
}
