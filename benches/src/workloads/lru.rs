//! An LRU cache of byte strings of mixed sizes: a hash map, and a doubly linked list in order of use.
//!
//! Every hit writes to old objects, and a value dies only when it is overwritten or is the oldest of all.

use super::random::Random;

/// The bytes of values that the cache may hold.
const CAPACITY: usize = 32 << 20;

/// Keys are below two to this power.
const KEY_BITS: usize = 22;

/// Every manager's map.
pub type Map<V> = rustc_hash::FxHashMap<u64, V>;

/// The list is a ring through one entry that is not in the map. Its `next` is the newest entry.
pub trait Lru {
    /// Makes the entry for `key` the newest, and returns the [`digest`] of its value.
    fn get(&mut self, key: u64) -> Option<u64>;
    /// Adds an entry with a copy of `value` as the newest. Returns the length of the value that it replaces, or 0.
    fn put(&mut self, key: u64, value: &[u8]) -> usize;
    /// Removes the oldest entry, and returns the length of its value.
    fn evict(&mut self) -> usize;
    /// Ends a request, for collectors that must be told when they may run.
    fn safepoint(&mut self) {}
}

pub fn digest(value: &[u8]) -> u64 {
    value.len() as u64 + u64::from(value[0]) + u64::from(value[value.len() - 1])
}

/// One request in ten is a write. The rest are reads, which fill the cache when they miss.
pub fn run(peer: &mut impl Lru, requests: u32) {
    let mut random = Random::new();
    let source: Vec<u8> = (0..65 << 10).map(|_| random.bits() as u8).collect();
    let (mut bytes, mut hits, mut evictions, mut checksum) = (0, 0u64, 0u64, 0u64);
    for _ in 0..requests {
        let key = skewed_key(&mut random);
        let found = if random.below(10) == 0 { None } else { peer.get(key) };
        if let Some(digest) = found {
            hits += 1;
            checksum = checksum.wrapping_add(digest);
        } else {
            let value = &source[random.below(1 << 10)..][..value_length(&mut random)];
            bytes += value.len();
            bytes -= peer.put(key, value);
            while bytes > CAPACITY {
                bytes -= peer.evict();
                evictions += 1;
            }
        }
        peer.safepoint();
    }
    println!("hits: {hits}\nevictions: {evictions}\nbytes: {bytes}\nchecksum: {checksum}");
}

/// Each power of two is as likely as the next, which is close to Zipf's law.
fn skewed_key(random: &mut Random) -> u64 {
    let first = 1 << random.below(KEY_BITS);
    (first + random.below(first)) as u64
}

fn value_length(random: &mut Random) -> usize {
    let (min, max) = match random.below(1000) {
        0..600 => (16, 128),
        600..950 => (128, 1 << 10),
        950..998 => (1 << 10, 8 << 10),
        _ => (10 << 10, 64 << 10),
    };
    min + random.below(max - min)
}
