//! `gc-arena`: incremental mark and sweep that runs only between `mutate` calls.
//!
//! Debt is paid after every tree, and after every [`BATCH`] churn steps. GCBench's
//! array is a plain `Vec` outside the collected heap.

mod churn;
mod gcbench;
pub mod graph;
pub mod latency;
pub mod lru;
pub mod records;
pub mod splay;
mod trees;

use churn::Link;
use gc_arena::{Arena, Collect, Gc, Rootable, metrics::Pacing};
use gcbench::Node;
use trees::Tree;

/// The steps between payments, where a table is in the root: marking may have to trace it again after each.
const BATCH: u64 = 1024;

pub struct Peer {
    arena: Arena<Rootable![Roots<'_>]>,
    array: Vec<f64>,
}

#[derive(Collect, Default)]
#[collect(no_drop)]
struct Roots<'gc> {
    tree: Option<Gc<'gc, Tree<'gc>>>,
    data: Option<Gc<'gc, Node<'gc>>>,
    table: Vec<Gc<'gc, Link<'gc>>>,
}

impl Peer {
    pub fn incremental() -> Peer {
        Peer::new(Pacing::DEFAULT)
    }

    pub fn stop_the_world() -> Peer {
        Peer::new(Pacing::STOP_THE_WORLD)
    }

    fn new(pacing: Pacing) -> Peer {
        let arena = Arena::<Rootable![Roots<'_>]>::new(|_| Roots::default());
        arena.metrics().set_pacing(pacing);
        Peer { arena, array: Vec::new() }
    }
}
