//! Checks that every block is accounted for.

use super::Fault;
use crate::{
    memory::{BLOCK_BYTES, Bitmap, Block, BlockKind, Card},
    platform::hash::AddressSet,
    space::Spaces,
};

pub(super) fn check(spaces: &Spaces, is_marking: bool) -> Result<(), Fault> {
    let Spaces { store, nursery, old, large, vacated } = spaces;
    let may_have_marks = |kind| kind == BlockKind::Unswept || (kind == BlockKind::Old && is_marking);
    let (mut seen, mut listed) = (AddressSet::default(), 0);
    let mut check_all = |blocks: &mut dyn Iterator<Item = Block>, kinds: &[BlockKind]| {
        for block in blocks {
            listed += BLOCK_BYTES - block.trimmed_bytes();
            let fault = if !seen.insert(block) {
                "is listed twice"
            } else if Block::find(block.start(), store.heap()).is_none() {
                "belongs to another heap"
            } else if !kinds.contains(&block.kind()) {
                "has the wrong kind for its list"
            } else if !Bitmap::Marks.is_empty(block) && !may_have_marks(block.kind()) {
                "has marks"
            } else if !block.kind().is_old() && !Bitmap::Starts.is_empty(block) {
                "has old objects but is not old"
            } else if !block.kind().is_old() && Card::find(block.start()).is_some_and(Card::is_clean) {
                "has a clean card but is not old"
            } else if block.tail_bytes() != 0 && !is_clear_of_tail(block) {
                "has an object in its tail"
            } else {
                continue;
            };
            return Err(format!("the {:?} block at {:?} {fault}", block.kind(), block.start()));
        }
        Ok(listed)
    };
    check_all(&mut nursery.eden().iter(), &[BlockKind::Eden, BlockKind::InPlace])?;
    check_all(&mut nursery.aged().iter(), &[BlockKind::Aged])?;
    check_all(&mut large.young_blocks(), &[BlockKind::InPlace])?;
    check_all(&mut old.swept().iter().chain(large.old_blocks()), &[BlockKind::Old])?;
    check_all(&mut old.unswept().iter(), &[BlockKind::Unswept])?;
    let listed = check_all(&mut vacated.extents().flat_map(|extent| extent.blocks()), &[BlockKind::Free])?;
    if listed != store.used_bytes() {
        return Err(format!("{} bytes of blocks are in use, but {listed} are listed", store.used_bytes()));
    }
    if let Some(block) = store.free_blocks().find(|block| block.tail_bytes() + block.trimmed_bytes() != 0) {
        return Err(format!("the free block at {:?} has a tail", block.start()));
    }
    check_all(&mut store.free_blocks(), &[BlockKind::Free]).map(drop)
}

fn is_clear_of_tail(block: Block) -> bool {
    let last = block.large_object().or_else(|| Bitmap::of_live(block).last(block));
    last.is_none_or(|last| last.end() <= block.end() - block.tail_bytes())
}
