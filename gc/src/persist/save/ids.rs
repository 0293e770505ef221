//! The id of each object that is saved. No object moves during a save, so its address stands for it.
//!
//! Objects that point to each other mostly lie together. So the ids of a span of addresses are kept side by side, which
//! spares most of the cache misses of a map with an entry for each object.

use crate::platform::{Address, WORD, hash::AddressMap};

/// More makes a dense graph faster, and a scattered one bigger.
const WORDS_PER_SPAN: usize = 64;

#[derive(Default)]
pub(super) struct Ids {
    /// By a span's first address, its place in `spans`.
    places: AddressMap<Address, usize>,
    /// For each word, the id of the object whose payload starts there, or zero.
    spans: Vec<[u32; WORDS_PER_SPAN]>,
    len: usize,
}

/// The span of an address, and its word in that.
fn split(address: Address) -> (Address, usize) {
    (address.align_down(WORDS_PER_SPAN * WORD), address.0 / WORD % WORDS_PER_SPAN)
}

impl Ids {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn get(&self, address: Address) -> Option<u32> {
        let (span, word) = split(address);
        Some(self.spans[*self.places.get(&span)?][word]).filter(|&id| id != 0)
    }

    /// Gives the object `id` and returns true, unless it has one.
    pub(super) fn insert(&mut self, address: Address, id: u32) -> bool {
        let (span, word) = split(address);
        let place = *self.places.entry(span).or_insert_with(|| {
            self.spans.push([0; WORDS_PER_SPAN]);
            self.spans.len() - 1
        });
        let slot = &mut self.spans[place][word];
        let is_new = *slot == 0;
        if is_new {
            (*slot, self.len) = (id, self.len + 1);
        }
        is_new
    }
}
