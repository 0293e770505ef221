//! Turning dirty cards into work.

use super::work::{ArraySlice, CardObjects, Grey, RescanBlocks, WorkList};
use crate::{
    config::tunables::PREFETCH_DISTANCE,
    memory::{Bitmap, Block, Card, HeapId, Words},
    object::Object,
    platform::{Address, WORD, fallible::Refused},
};

/// Cards in order, each once.
pub(crate) struct SortedCards(Vec<Card>);

impl SortedCards {
    pub(crate) fn new(mut cards: Vec<Card>) -> Self {
        cards.sort_unstable();
        cards.dedup();
        Self(cards)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn into_vec(self) -> Vec<Card> {
        self.0
    }

    /// Adds what lies on those that are still in old blocks to `work`, and passes each to `note`. That
    /// returns the words in which a small object is to be left out.
    ///
    /// An object that spans some is met on each in a row, and is added once.
    pub(super) fn add_to(
        &self,
        heap: HeapId,
        work: &mut WorkList,
        overflow: &mut RescanBlocks,
        note: &dyn Fn(Card) -> Words,
    ) {
        let mut last = None;
        for (index, &card) in self.0.iter().enumerate() {
            if let Some(later) = self.0.get(index + PREFETCH_DISTANCE)
                && let Some(block) = Block::find(later.start(), heap)
            {
                (later.start() - WORD).prefetch();
                Bitmap::Starts.prefetch(block, later.start());
            }
            let Some(block) = Block::find(card.start(), heap).filter(|block| block.kind().is_old()) else { continue };
            let skipped = note(card);
            match block.large_object() {
                Some(large) if Bitmap::Starts.contains(large) => {
                    add_large(large, card, &mut last, work).unwrap_or_else(|_| overflow.add(Block::of(large)));
                }
                Some(_dead) => {}
                None => {
                    let added = if skipped.is_empty() {
                        add_small(block, card, |_| true, &mut last, work)
                    } else {
                        add_small_except(block, card, skipped, &mut last, work)
                    };
                    added.unwrap_or_else(|_| overflow.add(block));
                }
            }
        }
    }
}

#[cold]
#[inline(never)]
fn add_small_except(
    block: Block,
    card: Card,
    skipped: Words,
    last: &mut Option<Object>,
    work: &mut WorkList,
) -> Result<(), Refused> {
    add_small(block, card, |object| !skipped.contains(card.words_in(object.address()..object.end())), last, work)
}

#[inline(always)]
fn add_small(
    block: Block,
    card: Card,
    is_wanted: impl Fn(&Object) -> bool + Copy,
    last: &mut Option<Object>,
    work: &mut WorkList,
) -> Result<(), Refused> {
    let live = Bitmap::of_live(block);
    let before = live.last_before(block, card.start());
    if let Some(reaching_in) =
        before.filter(|&object| Some(object) != *last && object.end() > card.start()).filter(is_wanted)
    {
        *last = Some(reaching_in);
        work.objects.push(Grey::remembered(reaching_in))?;
    }
    let starting_here = live.objects_in(block, card.range()).filter(is_wanted).inspect(|&object| *last = Some(object));
    work.cards.push(CardObjects::new(card, starting_here))
}

fn add_large(object: Object, card: Card, last: &mut Option<Object>, work: &mut WorkList) -> Result<(), Refused> {
    let info = object.info();
    let is_first_card = last.replace(object) != Some(object);
    let Some(stride) = ArraySlice::stride(object, info) else {
        return if is_first_card { work.objects.push(Grey::remembered(object)) } else { Ok(()) };
    };
    let first = object.address() + info.size();
    let offset = |address: Address| address.0.saturating_sub(first.0);
    let end = offset(card.range().end).div_ceil(stride).min(object.len(info));
    let start = (offset(card.start()) / stride).min(end);
    match work.slices.last_mut() {
        Some(slice) if slice.array == object && start <= slice.elements.end => slice.elements.end = end,
        _ => work.slices.push(ArraySlice {
            array: object,
            has_fixed_part: card.start() < first,
            elements: start..end,
        })?,
    }
    Ok(())
}
