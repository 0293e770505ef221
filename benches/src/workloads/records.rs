//! A map of records that each own a `String` and a `Vec`, replaced in turn.
//!
//! Every record lives for one round of the map, and most of its memory is the system allocator's.

pub const RECORDS: u64 = 200_000;

/// Every manager's map.
pub type Map<V> = rustc_hash::FxHashMap<u64, V>;

pub trait Records {
    /// Files a new record under `key`, and returns the [`digest`] of the one that it replaces, or 0.
    fn replace(&mut self, key: u64, name: String, scores: Vec<u64>) -> u64;
    /// Ends a step, for collectors that must be told when they may run.
    fn safepoint(&mut self) {}
}

pub fn digest(name: &str, scores: &[u64]) -> u64 {
    u64::from(name.as_bytes()[name.len() - 1]) + scores[0] + scores.len() as u64
}

pub fn run(peer: &mut impl Records, steps: u32) {
    let mut checksum = 0u64;
    for step in 0..RECORDS + u64::from(steps) {
        let (name, scores) = (format!("record number {step}"), (step..step + 4 + step % 7).collect());
        checksum = checksum.wrapping_mul(31).wrapping_add(peer.replace(step % RECORDS, name, scores));
        peer.safepoint();
    }
    println!("checksum: {checksum}");
}
