//! The card-marking write barrier, which lets a minor collection find every pointer from old to young.
//!
//! A cell runs it on its own address before each write. It dirties that address's card, and logs
//! the card the first time. Only cards are logged, never the cell: by the next collection its enum
//! variant, buffer or stack frame may be gone.
//!
//! A card stays armed after that only if it has an entry for a costly value that the write has not
//! touched: an [unwritten](super::unwritten) object, or an [off-heap](super::off_heap) cell's owner.
//! Further writes there are [repeats](super::repeats).
//!
//! # Writes from outside the heap
//!
//! A `GcMutex` can be written by a thread that is not in its heap. Such a thread has
//! no `Gc` of this heap to store, as nothing that can hold one is `Send`. So the barrier acts only
//! on cards that belong to a heap that its thread is in, and leaves all others armed.

use super::{
    Context, Listener,
    repeats::{Repeats, Write},
};
use crate::{
    config::tunables::DIRTY_REPORT_CARDS,
    memory::{Block, CARD_BYTES, Card},
    platform::{
        Address, WORD,
        copies::registry,
        fallible::{Refused, TryPush},
    },
};
use std::{
    cell::{Cell, RefCell},
    sync::Weak,
};

/// Runs before `cell` is written, or lent for writing.
#[inline(always)]
pub(crate) fn before_write<T: ?Sized>(cell: &T) {
    let address = Address::of(cell);
    if size_of_val(cell) >= WORD && Card::is_armed(address) {
        record(address);
    }
}

/// Runs before `count` adjacent elements of an array in the heap are written. Dirtying the card
/// that an element starts on has all of it scanned.
#[inline(always)]
pub(crate) fn before_writing_elements<T>(first: *const T, count: usize) {
    let Some(last) = count.checked_sub(1) else { return };
    let (mut address, last) = (Address::of(first), Address::of(first) + last * size_of::<T>());
    loop {
        if Card::is_armed(address) {
            record(address);
        }
        address = address.align_down(CARD_BYTES) + CARD_BYTES;
        if count == 1 || address > last {
            break;
        }
    }
}

#[cold]
#[inline(never)]
fn record(address: Address) {
    record_here(address);
    if registry::has_company() {
        registry::record_elsewhere(address);
    }
}

/// Lets other copies of the crate call [`record_here`].
pub(super) fn offer_to_other_copies() {
    extern "C" fn record_write(address: Address) {
        record_here(address);
    }
    registry::offer_barrier(record_write);
}

/// Records a write for the heaps that this thread has entered through this [copy](crate::platform::copies) of the crate.
#[inline(always)]
fn record_here(address: Address) {
    Context::find_attached(|context| {
        match context.dirty_cards.repeats.count(address) {
            Write::Repeated => {}
            write => record_new(context, address, write),
        }
        None::<()>
    });
}

#[inline(never)]
fn record_new(context: &Context, address: Address, write: Write) {
    let Some(card) = Card::find(address) else { return };
    dirty(context, address);
    if card.has_entry() {
        record_in_entries(context, card, address, write);
    }
}

#[inline(never)]
fn record_in_entries(context: &Context, card: Card, address: Address, write: Write) {
    let written = (write == Write::New).then_some(address);
    let spared_bytes = context.off_heap.lock().note_write(card, written, |owner| dirty(context, owner));
    if card.has_entry() {
        // A repeated write costs about as much as scanning a word, so a rescan that follows so many adds an eighth.
        context.dirty_cards.repeats.insert(address, spared_bytes.unwrap_or(usize::MAX));
    }
}

#[inline(always)]
fn dirty(context: &Context, address: Address) {
    if let Some(card) = Card::find(address)
        && card.is_clean()
        && Block::find(address, context.heap).is_some()
        && card.make_dirty()
    {
        context.dirty_cards.push(card);
    }
}

/// The cards that one thread has dirtied since the last collection.
pub(crate) struct CardLog {
    cards: RefCell<Vec<Card>>,
    /// Whether there was no memory to log some.
    has_overflowed: Cell<bool>,
    repeats: Repeats,
    /// How many of the cards the heap has counted as work for the next collection.
    reported: Cell<usize>,
    heap: Weak<dyn Listener>,
}

impl CardLog {
    pub(super) fn new(heap: Weak<dyn Listener>) -> Self {
        let (cards, has_overflowed, repeats, reported) = Default::default();
        Self { cards, has_overflowed, repeats, reported, heap }
    }

    #[inline(always)]
    fn push(&self, card: Card) {
        let mut cards = self.cards.borrow_mut();
        if cards.try_push(card).is_err() {
            self.has_overflowed.set(true);
        } else if cards.len().is_multiple_of(DIRTY_REPORT_CARDS) {
            self.report(cards.len());
        }
    }

    #[cold]
    #[inline(never)]
    fn report(&self, len: usize) {
        if self.heap.upgrade().is_some_and(|heap| heap.add_dirty_cards(len - self.reported.get())) {
            self.reported.set(len);
        }
    }

    /// Counts other work for the next collection, which is like that of so many `cards`.
    pub(super) fn report_like(&self, cards: usize) {
        self.heap.upgrade().inspect(|heap| _ = heap.add_dirty_cards(cards));
    }

    /// Empties the log into `all`. An error means that cards are missing from that.
    pub(crate) fn drain_into(&self, all: &mut Vec<Card>) -> Result<(), Refused> {
        self.repeats.clear();
        let (mut cards, has_overflowed) = (self.cards.take(), self.has_overflowed.take());
        self.reported.set(0);
        if all.is_empty() {
            *all = cards
        } else {
            all.try_append(&mut cards)?
        }
        if has_overflowed { Err(Refused) } else { Ok(()) }
    }

    /// Passes its cards to `read`, and says whether it has them all.
    pub(crate) fn read(&self, read: impl FnOnce(&[Card])) -> bool {
        read(&self.cards.borrow());
        !self.has_overflowed.get()
    }
}
