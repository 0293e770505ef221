//! The half of a map that has no pointers, and that a collection therefore never scans.
//!
//! It finds an entry's *position* in the [entries](super::entries) from a hash or from a serial number. It is one
//! array of words, in four parts:
//!
//! | Part | Holds |
//! |---|---|
//! | Header | The counts |
//! | Tags | A byte for each slot, in [groups](super::group). Most misses read nothing else. |
//! | Positions | A word for each slot |
//! | Records | For each position, the entry's hash and serial number. No lookup reads these. |
//!
//! Each position that was ever used has taken at most one empty slot, and there are fewer positions than slots.
//! So every search meets an empty slot, whatever the hashes are.

use super::group::{DELETED, EMPTY, Group, WIDTH};
use crate::{
    container::buffer::Buffer,
    heap::{Mode, Mutator},
    object::{Gc, PointerMap, Trace, Tracer},
    platform::hash::folded_multiply,
    sizing::OutOfMemory,
};
use std::cell::Cell;

// The header's words.
const GROUP_MASK: usize = 0;
const POSITIONS_START: usize = 1;
const RECORDS_START: usize = 2;
const CAPACITY: usize = 3;
const USED: usize = 4;
const LEN: usize = 5;
const HEADER_WORDS: usize = 6;

const GROUP_WORDS: usize = WIDTH / size_of::<u32>();
const RECORD_WORDS: usize = 3;

/// Keeps every number in the header within a word.
pub(super) const MAX_CAPACITY: usize = 7 << 28;

/// The most entries that fit the smallest table that holds `count`. It is at most seven eighths full.
pub(super) fn round_up(count: usize) -> usize {
    count.min(MAX_CAPACITY).div_ceil(7).next_power_of_two() * 7
}

/// As much of a hash as is kept. The top bits are the tag, and the bottom ones choose a group.
#[derive(Clone, Copy)]
pub(super) struct ShortHash(u32);

impl ShortHash {
    /// Every bit of `hash` counts towards both. Folding it without a product would make zero of any hash whose
    /// halves are the same.
    #[inline(always)]
    pub(super) fn new(hash: u64) -> Self {
        Self(folded_multiply(hash) as u32)
    }

    #[inline(always)]
    fn tag(self) -> u8 {
        (self.0 >> 25) as u8
    }
}

/// What is known of a position. Serial numbers rise with the position, and outlast a removal.
#[derive(Clone, Copy)]
struct Record {
    /// Once the entry is removed, a later position, up to which all are removed.
    hash_or_skip: u32,
    serial: u64,
    is_removed: bool,
}

/// Where an entry is. It holds until the map changes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    slot: usize,
    pub(super) position: usize,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Index<'gc>(Gc<'gc, Buffer<u32>>);

// SAFETY: it is its pointer.
unsafe impl Trace for Index<'_> {
    const POINTERS: PointerMap = Gc::<()>::POINTERS;

    #[inline]
    fn trace(&mut self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl<'gc> Index<'gc> {
    /// `capacity` is at most [`MAX_CAPACITY`]. Profiles show the index under the name of `Whole`.
    pub(super) fn new<Whole, M: Mode>(mc: &'gc Mutator<M>, capacity: usize) -> Result<Self, OutOfMemory> {
        let groups = (round_up(capacity) / 7 * 8).div_ceil(WIDTH);
        // A lone group fills from its start, so its later slots need no positions.
        let positions = if groups == 1 { capacity } else { groups * WIDTH };
        let positions_start = HEADER_WORDS + groups * GROUP_WORDS;
        let records_start = positions_start + positions;
        let words = capacity.saturating_mul(RECORD_WORDS).saturating_add(records_start);
        // SAFETY: every mode admits numbers.
        let buffer = unsafe { Buffer::new_part_of::<Whole, M>(mc, words) }?;
        buffer.write_slice(0, &[groups - 1, positions_start, records_start, capacity, 0, 0].map(|count| count as u32));
        buffer.write_repeated(HEADER_WORDS, words - HEADER_WORDS, u32::from_ne_bytes([EMPTY; 4]));
        Ok(Self(buffer))
    }

    #[inline(always)]
    fn words(self) -> &'gc [Cell<u32>] {
        // SAFETY: the buffer lasts for `'gc`, and after `new` it is written only through these cells.
        unsafe { &*(self.0.filled() as *const [Cell<u32>]) }
    }

    #[inline(always)]
    fn header(self, word: usize) -> &'gc Cell<u32> {
        // SAFETY: `new` wrote a whole header.
        unsafe { &self.words().get_unchecked(..HEADER_WORDS)[word] }
    }

    #[inline(always)]
    fn count(self, word: usize) -> usize {
        self.header(word).get() as usize
    }

    /// The number of entries.
    #[inline]
    pub(super) fn len(self) -> usize {
        self.count(LEN)
    }

    /// The number of positions that have an entry or had one.
    #[inline]
    pub(super) fn used(self) -> usize {
        self.count(USED)
    }

    #[inline]
    pub(super) fn capacity(self) -> usize {
        self.count(CAPACITY)
    }

    /// The first slot and the tags of the group of that number, which wraps around.
    #[inline(always)]
    fn group(self, number: usize) -> (usize, Group) {
        let first_slot = (number & self.count(GROUP_MASK)) * WIDTH;
        // SAFETY: `new` made room for every group that the mask allows, and the mask never changes.
        let tags = unsafe { self.words().as_ptr().add(HEADER_WORDS).byte_add(first_slot).cast::<[u8; WIDTH]>().read() };
        (first_slot, Group::new(tags))
    }

    #[inline(always)]
    fn position_word(self, slot: usize) -> usize {
        self.count(POSITIONS_START) + slot
    }

    #[inline]
    fn set_tag(self, slot: usize, tag: u8) {
        let word = &self.words()[HEADER_WORDS + slot / 4];
        let shift = 8 * (slot % 4);
        word.set(((u32::from_le(word.get()) & !(0xff << shift)) | (u32::from(tag) << shift)).to_le());
    }

    #[inline]
    fn record_words(self, position: usize) -> &'gc [Cell<u32>] {
        &self.words()[self.count(RECORDS_START) + position * RECORD_WORDS..][..RECORD_WORDS]
    }

    #[inline]
    fn record(self, position: usize) -> Record {
        let words = self.record_words(position);
        let stamp = u64::from(words[1].get()) | (u64::from(words[2].get()) << 32);
        Record { hash_or_skip: words[0].get(), serial: stamp >> 1, is_removed: stamp & 1 != 0 }
    }

    #[inline]
    fn set_record(self, position: usize, record: Record) {
        let (words, stamp) = (self.record_words(position), (record.serial << 1) | u64::from(record.is_removed));
        words[0].set(record.hash_or_skip);
        words[1].set(stamp as u32);
        words[2].set((stamp >> 32) as u32);
    }

    /// Calls `visit` on the groups that `hash` leads to until it has a result. Steps of 1, 2, 3… reach them all.
    #[inline(always)]
    fn probe<R>(self, hash: ShortHash, mut visit: impl FnMut(usize, Group) -> Option<R>) -> R {
        let (mut number, mut step) = (hash.0 as usize, 0);
        loop {
            let (first_slot, group) = self.group(number);
            if let Some(result) = visit(first_slot, group) {
                return result;
            }
            step += 1;
            number = number.wrapping_add(step);
        }
    }

    /// The entries of the group that have the tag of `hash`.
    #[inline(always)]
    fn candidates(self, hash: ShortHash, first_slot: usize, group: Group) -> impl Iterator<Item = Place> {
        group.matching(hash.tag()).map(move |place| {
            let slot = first_slot + place;
            // SAFETY: only `push` gives a slot such a tag, after a checked write of this word.
            let position = unsafe { self.words().get_unchecked(self.position_word(slot)) }.get() as usize;
            Place { slot, position }
        })
    }

    /// Offers `accept` each entry that may have this hash, until it takes one.
    #[inline(always)]
    pub(super) fn find<R>(self, hash: ShortHash, accept: impl Fn(Place) -> Option<R>) -> Option<R> {
        // The first candidate, or the lack of one, settles most searches. With `accept` outside the loop, they need few
        // registers.
        let first = self.probe(hash, |first_slot, group| match self.candidates(hash, first_slot, group).next() {
            None if !group.has_empty() => None,
            first => Some(first),
        })?;
        accept(first).or_else(move || self.find_further(hash, first.slot, accept))
    }

    #[cold]
    #[inline(never)]
    fn find_further<R>(self, hash: ShortHash, refused_slot: usize, accept: impl Fn(Place) -> Option<R>) -> Option<R> {
        self.probe(hash, |first_slot, group| {
            for place in self.candidates(hash, first_slot, group) {
                if place.slot != refused_slot
                    && let found @ Some(_) = accept(place)
                {
                    return Some(found);
                }
            }
            group.has_empty().then_some(None)
        })
    }

    /// Takes the next position, for which there must be room.
    #[inline]
    pub(super) fn push(self, hash: ShortHash, serial: u64) {
        let position = self.used();
        self.set_record(position, Record { hash_or_skip: hash.0, serial, is_removed: false });
        let slot = self.probe(hash, |first_slot, group| Some(first_slot + group.free().next()?));
        self.words()[self.position_word(slot)].set(position as u32);
        self.set_tag(slot, hash.tag());
        self.header(USED).update(|used| used + 1);
        self.header(LEN).update(|len| len + 1);
    }

    #[inline]
    pub(super) fn remove(self, Place { slot, position }: Place) {
        // No search has gone past a group with an empty slot.
        self.set_tag(slot, if self.group(slot / WIDTH).1.has_empty() { EMPTY } else { DELETED });
        let record = Record { hash_or_skip: position as u32 + 1, is_removed: true, ..self.record(position) };
        self.set_record(position, record);
        self.header(LEN).update(|len| len - 1);
    }

    /// The place of the entry at `position`, if there is one.
    pub(super) fn place_of(self, position: usize) -> Option<Place> {
        self.find(ShortHash(self.record(position).hash_or_skip), |place| (place.position == position).then_some(place))
    }

    /// Starts afresh with the entries of `old`, which may be this index, and closes the gaps between them.
    ///
    /// `moved` is told the old and the new position of each that moves.
    pub(super) fn refill(self, old: Self, mut moved: impl FnMut(usize, usize)) {
        let used = old.used();
        self.words()[HEADER_WORDS..self.position_word(0)].iter().for_each(|tags| tags.set(!0));
        self.header(USED).set(0);
        self.header(LEN).set(0);
        for position in 0..used {
            let record = old.record(position);
            if !record.is_removed {
                if position != self.used() {
                    moved(position, self.used());
                }
                self.push(ShortHash(record.hash_or_skip), record.serial);
            }
        }
    }

    #[inline]
    pub(super) fn serial(self, position: usize) -> u64 {
        self.record(position).serial
    }

    /// The position of the first entry whose serial number is above `serial`, which was once at `hint`.
    #[inline]
    pub(super) fn position_after(self, serial: u64, hint: usize) -> Option<usize> {
        let is_in_place = hint < self.used() && self.serial(hint) == serial;
        let start = if is_in_place { hint + 1 } else { self.search(serial) };
        let mut position = start;
        while position < self.used()
            && let Record { hash_or_skip, is_removed: true, .. } = self.record(position)
        {
            position = hash_or_skip as usize;
        }
        if position != start {
            // Without this, taking the first entry again and again would walk an ever longer gap.
            self.set_record(start, Record { hash_or_skip: position as u32, ..self.record(start) });
        }
        (position < self.used()).then_some(position)
    }

    /// The first position whose serial number is above `serial`.
    fn search(self, serial: u64) -> usize {
        let (mut low, mut high) = (0, if serial == 0 { 0 } else { self.used() });
        while low < high {
            let middle = low.midpoint(high);
            if self.serial(middle) > serial { high = middle } else { low = middle + 1 }
        }
        low
    }
}
