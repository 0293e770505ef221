//! The records. The map holds a root for each.

use crate::workloads::records::{self, Map, Records};
use safe_gc::{Collector, Heap, Root, Trace};

#[derive(Default)]
pub struct Peer {
    heap: Heap,
    map: Map<Root<Record>>,
}

struct Record {
    name: String,
    scores: Vec<u64>,
}

impl Trace for Record {
    fn trace(&self, _: &mut Collector) {}
}

impl Records for Peer {
    fn replace(&mut self, key: u64, name: String, scores: Vec<u64>) -> u64 {
        let old = self.map.insert(key, self.heap.alloc(Record { name, scores }));
        old.map_or(0, |old| records::digest(&self.heap[&old].name, &self.heap[&old].scores))
    }
}
