//! Cyclic rings replaced at random in a large table. Most objects outlive a nursery and
//! then die, which is the worst case for a generational collector.

pub const SLOTS: usize = 200_000;
pub const RING: u64 = 5;

/// A table of [`SLOTS`] doubly linked rings of [`RING`] nodes.
pub trait Churn {
    /// Fills the table; slot `s` gets the values `s..s + RING`.
    fn fill_table(&mut self);
    /// Sums the ring in `slot`, then replaces it by one with the values `base..base + RING`.
    fn replace_ring(&mut self, slot: usize, base: u64) -> u64;
}

pub fn run(peer: &mut impl Churn, steps: u32) {
    peer.fill_table();
    // Marsaglia's xorshift64, which is easy to repeat exactly in any language.
    let mut x = 88172645463325252u64;
    let mut checksum = 0u64;
    for step in 0..u64::from(steps) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
        checksum = checksum.wrapping_add(peer.replace_ring((x % SLOTS as u64) as usize, step));
    }
    println!("checksum: {checksum}");
}
