//! The records, with debt paid after every [`BATCH`] steps.

use super::BATCH;
use crate::workloads::records::{self, Map, Records};
use gc_arena::{Arena, Collect, Gc, Rootable, metrics::Pacing};

type Table<'gc> = Map<Gc<'gc, Record>>;

pub struct Peer {
    arena: Arena<Rootable![Table<'_>]>,
    steps: u64,
}

impl Peer {
    pub fn new(pacing: Pacing) -> Peer {
        let arena = Arena::<Rootable![Table<'_>]>::new(|_| Map::default());
        arena.metrics().set_pacing(pacing);
        Peer { arena, steps: 0 }
    }
}

#[derive(Collect)]
#[collect(require_static)]
struct Record {
    name: String,
    scores: Vec<u64>,
}

impl Records for Peer {
    fn replace(&mut self, key: u64, name: String, scores: Vec<u64>) -> u64 {
        self.arena.mutate_root(|mc, map| {
            let old = map.insert(key, Gc::new(mc, Record { name, scores }));
            old.map_or(0, |old| records::digest(&old.name, &old.scores))
        })
    }

    fn safepoint(&mut self) {
        self.steps += 1;
        if self.steps.is_multiple_of(BATCH) {
            self.arena.collect_debt();
        }
    }
}
