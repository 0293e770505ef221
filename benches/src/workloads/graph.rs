//! Edits an undirected graph whose nodes keep their edges in a `Vec`, so that every object needs dropping.
//!
//! As in most programs, the edits cluster: they stay in one region for a while, and most edges are short.

use super::random::Random;

pub const SLOTS: usize = 1 << 18;

/// The slots in a region, and the steps that are spent there at a time.
const REGION: usize = 128;

/// A table of [`SLOTS`] nodes, in which the node in slot `s` starts with the value `s` and no edges.
///
/// An edge is a pointer at each end. It is added with `push`, and removed with `swap_remove`: at the far end, the
/// first pointer that leads back.
pub trait Graph {
    /// Removes the edges of the node in `slot`, first to last, and adds a node with `value` in its place.
    fn replace_node(&mut self, slot: usize, value: u64);
    /// Adds an edge between two different slots.
    fn connect(&mut self, a: usize, b: usize);
    /// Removes the edge that `choice` picks, if the node has any.
    fn disconnect(&mut self, slot: usize, choice: Choices);
    /// Follows edges while `choices` picks one, and sums the values on the way, both ends included.
    fn walk(&self, slot: usize, choices: Choices) -> u64;
    /// Ends a step, for collectors that must be told when they may run.
    fn safepoint(&mut self) {}
}

/// Up to four random choices of an edge.
pub struct Choices {
    bits: u64,
    left: u32,
}

impl Choices {
    fn new(random: &mut Random) -> Choices {
        Choices { bits: random.bits(), left: 4 }
    }

    /// An index below `edges`, unless there is none or the choices are used up.
    pub fn pick(&mut self, edges: usize) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        self.bits = self.bits.rotate_left(16);
        (edges > 0).then_some((usize::from(self.bits as u16) * edges) >> 16)
    }
}

pub fn run(peer: &mut impl Graph, steps: u32) {
    let mut random = Random::new();
    // Two or three edges from each node give the five at each node that the steps keep up.
    for slot in 0..SLOTS {
        for _ in 0..2 + slot % 2 {
            peer.connect(slot, partner(&mut random, slot));
        }
        peer.safepoint();
    }

    let (mut region, mut checksum) = (0, 0u64);
    for step in 0..steps as usize {
        if step.is_multiple_of(REGION) {
            region = random.below(SLOTS / REGION) * REGION;
        }
        let [replaced, rewired, start] = [(); 3].map(|()| region + random.below(REGION));

        peer.replace_node(replaced, (SLOTS + step) as u64);
        for _ in 0..2 + random.below(7) {
            peer.connect(replaced, partner(&mut random, replaced));
        }
        peer.disconnect(rewired, Choices::new(&mut random));
        peer.connect(rewired, partner(&mut random, rewired));
        checksum = checksum.wrapping_add(peer.walk(start, Choices::new(&mut random)));
        peer.safepoint();
    }
    println!("checksum: {checksum}");
}

/// Another slot, which fifteen times in sixteen is in the same region.
fn partner(random: &mut Random, slot: usize) -> usize {
    let range = if random.below(16) == 0 { SLOTS } else { REGION };
    slot ^ (1 + random.below(range - 1))
}
