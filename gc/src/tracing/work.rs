//! What a worker has found and not yet scanned.
//!
//! # Overflow
//!
//! A list grows up to a bound, and only while the global allocator gives it room. An object that
//! does not fit is left out, and its block is noted instead, which takes no memory. Once the lists
//! are empty, the leader scans every reached object in each noted block again, as GHC does when its
//! mark stack overflows. Scanning an object twice is harmless, and only an object that is newly
//! reached can overflow, so this ends. A pass's first list has some room from the start, without
//! which a linked list would cost a rescan for each node.

use crate::{
    config::tunables::{MAX_WORK_LIST_LEN, MIN_WORK_LIST_LEN, PREFETCH_CARDS, SLICE_BYTES},
    memory::{Block, CARD_BYTES, Card, list::List},
    object::{MAX_SMALL_BYTES, Object, Slot, TypeInfo},
    platform::{
        Address, LINE_BYTES, WORD,
        fallible::{Refused, TryPush},
    },
};
use std::{mem, ops::Range};

/// An object that waits to be scanned. The address's low bits say whether it is young, and whether
/// it was old already and is only scanned again.
#[derive(Clone, Copy)]
pub(super) struct Grey(usize);

impl Grey {
    #[inline(always)]
    pub(super) fn old(object: Object) -> Self {
        Self(object.address().0)
    }

    #[inline(always)]
    pub(super) fn young(object: Object) -> Self {
        Self(object.address().0 | 1)
    }

    #[inline(always)]
    pub(super) fn remembered(object: Object) -> Self {
        Self(object.address().0 | 2)
    }

    #[inline(always)]
    pub(super) fn is_remembered(self) -> bool {
        self.0 & 2 != 0
    }

    #[inline(always)]
    pub(super) fn is_old(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline(always)]
    pub(super) fn object(self) -> Object {
        // SAFETY: without the flags, this is the address of the object that it was made from.
        unsafe { Object::at(Address(self.0 & !3)) }
    }
}

/// A pointer to a young object that waits to be followed. Nothing else uses its slot until then.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) slot: Slot,
    pub(super) target: Object,
    /// A slot in a buffer cannot stand for its holder. The low bits say whether the holder is old, and
    /// whether the target is aged.
    holder: usize,
}

impl Edge {
    #[inline(always)]
    pub(super) fn new(slot: Slot, target: Object, holder: Address, is_old: bool, is_aged: bool) -> Self {
        Self { slot, target, holder: holder.0 | usize::from(is_old) | usize::from(is_aged) << 1 }
    }

    #[inline(always)]
    pub(super) fn holder(self) -> Address {
        Address(self.holder & !3)
    }

    #[inline(always)]
    pub(super) fn is_aged(self) -> bool {
        self.holder & 2 != 0
    }

    #[inline(always)]
    pub(super) fn is_old(self) -> bool {
        self.holder & 1 != 0
    }
}

/// The old objects that started on a dirty card when the collection began.
#[derive(Clone, Copy)]
pub(super) struct CardObjects {
    card: Address,
    /// One bit for each word of the card.
    starts: u64,
}

impl CardObjects {
    #[inline]
    pub(super) fn new(card: Card, objects: impl Iterator<Item = Object>) -> Self {
        let starts = objects.fold(0, |starts, object| starts | 1 << ((object.address() - card.start()) / WORD));
        Self { card: card.start(), starts }
    }
}

/// A part of a large, old array.
#[derive(Clone)]
pub(super) struct ArraySlice {
    pub(super) array: Object,
    pub(super) has_fixed_part: bool,
    pub(super) elements: Range<usize>,
}

impl ArraySlice {
    /// The bytes of each element, if `object` is an array that is scanned in slices. One of that
    /// size has blocks of its own, and is old once it is reached.
    #[inline]
    pub(super) fn stride(object: Object, info: &TypeInfo) -> Option<usize> {
        let elements = info.elements.filter(|elements| !elements.pointers.is_none())?;
        (object.capacity(info) * elements.size > MAX_SMALL_BYTES).then_some(elements.size)
    }

    /// The work that scanning a piece counts as, in objects.
    pub(super) fn cost(&self) -> usize {
        self.elements.len().max(1)
    }

    /// The number of elements that are scanned in one go.
    fn piece_len(&self) -> usize {
        self.array.info().elements.map_or(1, |elements| SLICE_BYTES.div_ceil(elements.size.max(1)))
    }

    fn split_off(&mut self, keep: usize) -> Self {
        let middle = self.elements.start + keep;
        Self {
            array: self.array,
            has_fixed_part: false,
            elements: middle..mem::replace(&mut self.elements.end, middle),
        }
    }
}

/// A stack whose `push` can fail.
pub(super) struct Stack<T> {
    items: Vec<T>,
    /// Spares the allocator a request for every push.
    was_refused: bool,
}

impl<T> Default for Stack<T> {
    fn default() -> Self {
        Self { items: Vec::new(), was_refused: false }
    }
}

impl<T> Stack<T> {
    #[inline(always)]
    pub(super) fn has_room(&self) -> bool {
        self.items.len() != self.items.capacity()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: T) -> Result<(), Refused> {
        if !self.has_room() {
            return self.grow_and_push(item);
        }
        self.items.push(item);
        Ok(())
    }

    /// Pushes `item` if it `is_wanted`, without a branch on that.
    ///
    /// # Panics
    /// If there is no room.
    #[inline(always)]
    pub(super) fn push_if(&mut self, is_wanted: bool, item: T)
    where
        T: Copy,
    {
        let len = self.items.len();
        self.items.spare_capacity_mut()[0].write(item);
        // SAFETY: the place after the last item has just been written.
        unsafe { self.items.set_len(len + usize::from(is_wanted)) };
    }

    #[cold]
    #[inline(never)]
    fn grow_and_push(&mut self, item: T) -> Result<(), Refused> {
        if self.items.len() < MAX_WORK_LIST_LEN && !self.was_refused {
            self.was_refused = self.items.try_reserve(1).is_err();
        }
        self.has_room().then(|| self.items.push(item)).ok_or(Refused)
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub(super) fn last_mut(&mut self) -> Option<&mut T> {
        self.items.last_mut()
    }

    /// The items, with the top one last.
    #[inline(always)]
    pub(super) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.items
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }
}

impl<T: Clone> Stack<T> {
    /// Moves half of the items to `part`, which is empty.
    fn give_half(&mut self, part: &mut Self) -> Option<()> {
        let kept = self.len() / 2;
        part.items.try_reserve(self.len() - kept).ok()?;
        part.items.extend_from_slice(&self.items[kept..]);
        self.items.truncate(kept);
        Some(())
    }

    /// Like `give_half`, for a stack that a depth-first search has filled.
    fn give_half_of_search(&mut self, part: &mut Self) -> Option<()> {
        if self.len() > PATH_OBJECTS {
            return self.give_half(part);
        }
        part.items.try_reserve(self.len().div_ceil(2)).ok()?;
        let mut gives = false;
        let every_other = |_: &mut T| {
            gives = !gives;
            gives
        };
        part.items.extend(self.items.extract_if(.., every_other));
        Some(())
    }

    /// Gives `part`, which is empty, the items that would be popped last, so that the rest keep their order. Of a
    /// path down a tree, those few have about half of the work.
    fn give_oldest(&mut self, part: &mut Self) -> Option<()> {
        let count = if self.len() > PATH_OBJECTS { self.len() / 2 } else { self.len().div_ceil(PATH_OBJECTS / 4) };
        part.items.try_reserve(count).ok()?;
        part.items.extend(self.items.drain(..count));
        Some(())
    }
}

impl<T> Stack<T> {
    /// Takes the items of `part`. This stack is empty, and ends up with no less room than it had.
    fn take_over(&mut self, mut part: Self) {
        if part.len() <= self.items.capacity() { self.items.append(&mut part.items) } else { *self = part }
    }

    /// Empties it, and gives back all but a little room.
    fn reset(&mut self) {
        self.items.clear();
        self.was_refused = false;
        if self.items.capacity() > 4 * MIN_WORK_LIST_LEN {
            self.items.try_shrink(MIN_WORK_LIST_LEN);
        }
    }
}

/// No object or element is in two work lists, so whoever takes one from here may change it.
#[derive(Default)]
pub(crate) struct WorkList {
    pub(super) objects: Stack<Grey>,
    pub(super) edges: Stack<Edge>,
    pub(super) cards: Stack<CardObjects>,
    pub(super) slices: Stack<ArraySlice>,
}

/// A list keeps fewer objects than this to itself: a linked list with leaves never has more.
const DIVISIBLE_OBJECTS: usize = 4;
/// A list this short is likely to be a path down a tree, with half of the work in its first entry.
const PATH_OBJECTS: usize = 64;

impl WorkList {
    /// One for a leader, which a heap keeps.
    pub(crate) fn with_room() -> Self {
        let mut list = Self::default();
        list.objects.items.reserve_exact(MIN_WORK_LIST_LEN);
        list.slices.items.reserve_exact(2);
        list
    }

    /// Empties it for the next pass.
    pub(super) fn reset(&mut self) {
        self.objects.reset();
        self.edges.reset();
        self.cards.reset();
        self.slices.reset();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.len() == 0 && self.edges.len() == 0 && self.cards.len() == 0 && self.slices.len() == 0
    }

    #[inline(never)]
    pub(super) fn is_divisible(&self) -> bool {
        self.objects.len().max(self.edges.len()) >= DIVISIBLE_OBJECTS
            || self.cards.len() > 1
            || self.has_divisible_slices()
    }

    fn has_divisible_slices(&self) -> bool {
        match &self.slices.items[..] {
            [] => false,
            [slice] => slice.elements.len() > slice.piece_len(),
            _ => true,
        }
    }

    /// Gives up about half of the work, if that is worth it or `eagerly` is set, and if there is memory.
    pub(super) fn divide(&mut self, eagerly: bool) -> Option<Self> {
        let (mut part, least) = (Self::default(), if eagerly { 2 } else { DIVISIBLE_OBJECTS });
        if self.has_divisible_slices() {
            if let [slice] = &mut self.slices.items[..] {
                part.slices.items.try_reserve(1).ok()?;
                part.slices.items.push(slice.split_off(slice.elements.len() / 2));
            } else {
                self.slices.give_half(&mut part.slices)?;
            }
        } else if self.cards.len() > 1 {
            self.cards.give_half(&mut part.cards)?;
        } else if self.edges.len() >= least {
            self.edges.give_oldest(&mut part.edges)?;
        } else if self.objects.len() >= least {
            self.objects.give_half_of_search(&mut part.objects)?;
        } else {
            return None;
        }
        Some(part)
    }

    /// Takes the work that another list has given up. This one is empty.
    pub(super) fn take_over(&mut self, part: Self) {
        assert!(self.is_empty());
        self.objects.take_over(part.objects);
        self.edges.take_over(part.edges);
        self.cards.take_over(part.cards);
        self.slices.take_over(part.slices);
    }

    /// Moves the next card's objects to the list of objects, and says whether there was a card.
    pub(super) fn unpack_card(&mut self, overflow: &mut RescanBlocks) -> bool {
        let Some(CardObjects { card, mut starts }) = self.cards.pop() else { return false };
        if let Some(later) = self.cards.items.iter().nth_back(PREFETCH_CARDS) {
            (0..CARD_BYTES).step_by(LINE_BYTES).for_each(|line| later.card.prefetch_ahead(line));
        }
        while starts != 0 {
            // SAFETY: each bit was made from an object.
            let object = unsafe { Object::at(card + starts.trailing_zeros() as usize * WORD) };
            if self.objects.push(Grey::remembered(object)).is_err() {
                overflow.add(Block::of(object));
            }
            starts &= starts - 1;
        }
        true
    }

    /// Takes as much of the next array slice as is scanned in one go.
    pub(super) fn pop_piece(&mut self) -> Option<ArraySlice> {
        let slice = self.slices.last_mut()?;
        let len = slice.piece_len();
        if slice.elements.len() <= len {
            return self.slices.pop();
        }
        let rest = slice.split_off(len);
        Some(mem::replace(slice, rest))
    }
}

/// The [overflow](self#overflow) of a pass that ends within its pause.
pub(crate) type RescanBlocks = Overflow<2>;
/// That of a marking, which can go on beside such passes.
pub(super) type RemarkBlocks = Overflow<3>;

/// Blocks to scan again. They are taken in rounds, so that none is scanned twice before the others once.
#[derive(Default)]
pub(crate) struct Overflow<const CHAIN: usize> {
    this_round: List<CHAIN>,
    next_round: List<CHAIN>,
}

impl<const CHAIN: usize> Overflow<CHAIN> {
    #[cold]
    pub(crate) fn add(&mut self, block: Block) {
        self.next_round.push_if_unlisted(block);
    }

    /// Whether any list of this sort has `block`.
    #[inline]
    pub(super) fn has(block: Block) -> bool {
        List::<CHAIN>::is_listed(block)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.this_round.is_empty() && self.next_round.is_empty()
    }

    pub(super) fn pop(&mut self) -> Option<Block> {
        if self.this_round.is_empty() {
            mem::swap(&mut self.this_round, &mut self.next_round);
        }
        self.this_round.pop()
    }
}
