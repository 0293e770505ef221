//! One long linked list: built, kept and collected. A second worker has nothing to share.

/// A singly linked list of numbers, in a generational heap.
pub trait List {
    /// Adds a link, and reaches a safepoint.
    fn push(&mut self, value: u32);
    fn clear(&mut self);
    fn sum(&self) -> u64;
    fn minor_collection(&mut self);
    fn full_collection(&mut self);
}

pub fn run(peer: &mut impl List, links: u32) {
    (0..links).for_each(|value| peer.push(value));
    (0..5).for_each(|_| peer.full_collection());
    println!("sum: {}", peer.sum());
}
