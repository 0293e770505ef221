//! The records, with a safepoint after every step. The map is in a root.

use super::new_heap;
use crate::managers::leak;
use crate::workloads::records::{self, Map, Records};
use tenure::{Gc, Mutator, Root, Trace};

pub struct Peer<'a> {
    mc: &'a mut Mutator,
    map: Root<Map<Gc<'static, Record>>>,
}

/// Runs `workload` inside a new heap that has an empty map.
pub fn enter(workload: impl FnOnce(&mut Peer)) {
    leak(new_heap("")).enter(|mc| {
        let map = mc.root(Map::<Gc<Record>>::default());
        workload(&mut Peer { mc, map });
    });
}

#[derive(Trace)]
struct Record {
    name: String,
    scores: Vec<u64>,
}

impl Records for Peer<'_> {
    fn replace(&mut self, key: u64, name: String, scores: Vec<u64>) -> u64 {
        let old = self.map.get_mut(self.mc).insert(key, self.mc.alloc(Record { name, scores }));
        old.map_or(0, |old| records::digest(&old.name, &old.scores))
    }

    fn safepoint(&mut self) {
        self.mc.safepoint();
    }
}
