//! Side bitmaps, with one bit for each word at which a payload can start.

use super::{Block, BlockKind, Extent, region::BITMAP_SPAN};
use crate::{
    object::Object,
    platform::{Address, WORD, pages, sanitizer},
};
use std::{
    hint, iter,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// One of the two sets of objects kept beside the blocks. Both are empty in a free block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bitmap {
    /// The old objects that have not been found dead. Promotion adds to it.
    Starts,
    /// The objects that the running major collection has reached. Sweeping moves it to `Starts`.
    Marks,
}

impl Bitmap {
    /// The one that has the live objects of an old block.
    #[inline]
    pub(crate) fn of_live(block: Block) -> Self {
        if block.kind() == BlockKind::Unswept { Self::Marks } else { Self::Starts }
    }

    #[inline(always)]
    fn locate(self, object: Object) -> (&'static AtomicUsize, usize) {
        let word = Block::of(object).region().bitmaps[self as usize].at(object.address());
        (word, 1 << bit_index(object.address()))
    }

    #[inline(always)]
    fn words(self, block: Block) -> &'static [AtomicUsize] {
        block.region().bitmaps[self as usize].of_block(block.start())
    }

    /// Hides their number, or the compiler would unroll a loop over them into a kilobyte of code.
    fn words_in_a_loop(self, block: Block) -> &'static [AtomicUsize] {
        hint::black_box(self.words(block))
    }

    #[inline(always)]
    pub(crate) fn contains(self, object: Object) -> bool {
        let (word, bit) = self.locate(object);
        word.load(Relaxed) & bit != 0
    }

    /// Whether a payload starts at `address`, which is in `block`.
    #[inline]
    pub(crate) fn has_object_at(self, block: Block, address: Address) -> bool {
        block.region().bitmaps[self as usize].at(address).load(Relaxed) >> bit_index(address) & 1 != 0
    }

    /// Prefetches the bits for `address`, which is in `block`.
    #[inline]
    pub(crate) fn prefetch(self, block: Block, address: Address) {
        Address::of(block.region().bitmaps[self as usize].at(address)).prefetch();
    }

    /// Adds `object`, and says whether it is new. `PARALLEL` is for when another thread may be adding
    /// to the same block: then exactly one of them hears that it is new.
    #[inline(always)]
    pub(crate) fn insert<const PARALLEL: bool>(self, object: Object) -> bool {
        let (word, bit) = self.locate(object);
        let bits = word.load(Relaxed);
        if !PARALLEL {
            word.store(bits | bit, Relaxed);
            return bits & bit == 0;
        }
        bits & bit == 0 && {
            sanitizer::widen_race();
            word.fetch_or(bit, Relaxed) & bit == 0
        }
    }

    /// Like `insert`, for code that is shared by a worker that is alone and one that is not.
    #[inline(always)]
    pub(crate) fn insert_racing(self, object: Object, is_parallel: bool) -> bool {
        if is_parallel { self.insert::<true>(object) } else { self.insert::<false>(object) }
    }

    pub(crate) fn remove(self, object: Object) {
        let (word, bit) = self.locate(object);
        word.store(word.load(Relaxed) & !bit, Relaxed);
    }

    #[inline(never)]
    pub(crate) fn is_empty(self, block: Block) -> bool {
        self.words_in_a_loop(block).iter().all(|word| word.load(Relaxed) == 0)
    }

    #[inline(never)]
    pub(crate) fn clear(self, block: Block) {
        self.words_in_a_loop(block).iter().for_each(|word| word.store(0, Relaxed));
    }

    /// Gives back the pages of both bitmaps that cover only `extent`, which no heap holds.
    pub(super) fn discard(extent: Extent) {
        for bitmap in [Self::Starts, Self::Marks] {
            // The words of adjacent blocks are adjacent, except where a region ends.
            let mut parts = extent.blocks().map(|block| bitmap.words(block).as_ptr_range()).peekable();
            while let Some(mut run) = parts.next() {
                while let Some(part) = parts.next_if(|part| part.start == run.end) {
                    run.end = part.end;
                }
                let (start, end) = (Address::of(run.start), Address::of(run.end));
                // SAFETY: the bitmaps of free blocks are empty.
                unsafe { pages::discard_zeroes(start, end - start) };
            }
        }
    }

    /// Makes the marks the starts, clears the marks, and returns the number of objects left.
    pub(crate) fn adopt_marks(block: Block) -> usize {
        let pairs = iter::zip(Self::Starts.words(block), Self::Marks.words(block));
        pairs
            .map(|(starts, marks)| {
                let bits = marks.load(Relaxed);
                starts.store(bits, Relaxed);
                marks.store(0, Relaxed);
                bits.count_ones() as usize
            })
            .sum()
    }

    /// Adds the marked objects of `block` to the starts.
    #[inline(never)]
    pub(crate) fn list_marked(block: Block) {
        for (starts, marks) in iter::zip(Self::Starts.words(block), Self::Marks.words(block)) {
            starts.store(starts.load(Relaxed) | marks.load(Relaxed), Relaxed);
        }
    }

    /// The objects of `block`, in order.
    pub(crate) fn objects(self, block: Block) -> impl Iterator<Item = Object> {
        self.objects_in(block, block.start()..block.end())
    }

    /// The objects whose payloads start in `range`, which is a part of `block`, in order.
    #[inline]
    pub(crate) fn objects_in(self, block: Block, range: Range<Address>) -> impl Iterator<Item = Object> {
        let words = self.words(block);
        let load = move |base: Address| words[(base - block.start()) / BITMAP_SPAN].load(Relaxed);
        let mut base = range.start.align_down(BITMAP_SPAN);
        let mut bits = if range.is_empty() { 0 } else { load(base) & (usize::MAX << bit_index(range.start)) };
        iter::from_fn(move || {
            while bits == 0 {
                base = base + BITMAP_SPAN;
                if base >= range.end {
                    return None;
                }
                bits = load(base);
            }
            let address = base + bits.trailing_zeros() as usize * WORD;
            bits &= bits - 1;
            // SAFETY: only objects are inserted, and a bit is cleared before its memory is reused.
            (address < range.end).then(|| unsafe { Object::at(address) })
        })
    }

    pub(crate) fn last(self, block: Block) -> Option<Object> {
        let words = self.words_in_a_loop(block);
        let index = words.iter().rposition(|word| word.load(Relaxed) != 0)?;
        let word_start = block.start() + index * BITMAP_SPAN;
        // SAFETY: as in `objects_in`.
        Some(unsafe { Object::at(word_start + words[index].load(Relaxed).ilog2() as usize * WORD) })
    }

    /// The last object of `block` whose payload starts before `address`, which is in `block`.
    #[inline]
    pub(crate) fn last_before(self, block: Block, address: Address) -> Option<Object> {
        let words = self.words(block);
        let mut index = (address - block.start()) / BITMAP_SPAN;
        let mut bits = words[index].load(Relaxed) & !(usize::MAX << bit_index(address));
        while bits == 0 {
            index = index.checked_sub(1)?;
            bits = words[index].load(Relaxed);
        }
        // SAFETY: as in `objects_in`.
        Some(unsafe { Object::at(block.start() + index * BITMAP_SPAN + bits.ilog2() as usize * WORD) })
    }

    /// The first address at or after `from` in `block` that starts an aligned run of eight words
    /// with no object's payload starting in it. Testing a byte of bits at a time skips dense parts quickly.
    #[inline]
    pub(crate) fn next_gap(self, block: Block, from: Address) -> Option<Address> {
        const RUN: usize = 8 * WORD;
        const ONES: usize = usize::MAX / 0xff;
        let from = from.align_up(RUN);
        let first = (from - block.start()) / BITMAP_SPAN;
        let mut skipped = !(usize::MAX << bit_index(from));
        for (index, word) in self.words(block).iter().enumerate().skip(first) {
            let bits = word.load(Relaxed) | skipped;
            // The lowest bit that this leaves is the top of the lowest zero byte.
            let zero_bytes = bits.wrapping_sub(ONES) & !bits & (ONES << 7);
            if zero_bytes != 0 {
                return Some(block.start() + index * BITMAP_SPAN + zero_bytes.trailing_zeros() as usize / 8 * RUN);
            }
            skipped = 0;
        }
        None
    }
}

#[inline(always)]
fn bit_index(address: Address) -> usize {
    address.0 % BITMAP_SPAN / WORD
}
