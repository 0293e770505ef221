//! `dumpster::unsync`: reference counting with cycle detection.

use super::like_rc;
use crate::workloads::churn::{Churn, SLOTS};
use dumpster::{Trace, unsync::Gc};
use std::cell::RefCell;

like_rc::trees::objects! { #[derive(Trace)] Gc }
like_rc::gcbench::objects! { #[derive(Trace)] Gc, RefCell }
like_rc::churn::objects! { #[derive(Trace)] Gc, RefCell }
like_rc::splay::objects! { #[derive(Trace)] Gc, RefCell<[Option<Gc<Node>>; 2]> }
like_rc::graph::objects! { #[derive(Trace)] Gc, RefCell }
like_rc::lru::objects! { #[derive(Trace)] Gc, RefCell }
like_rc::records::objects! { #[derive(Trace)] Gc }

/// The rings of churn, with a search for dead ones after every [`SLOTS`] steps.
///
/// The default trigger (handles dropped > handles existing) would never fire here: a step drops fewer handles than its
/// dead ring holds, and the heap would grow without bound.
#[derive(Default)]
pub struct CollectedRings(churn::Peer);

impl Churn for CollectedRings {
    fn fill_table(&mut self) {
        self.0.fill_table();
    }

    fn replace_ring(&mut self, slot: usize, base: u64) -> u64 {
        if base.is_multiple_of(SLOTS as u64) {
            dumpster::unsync::collect();
        }
        self.0.replace_ring(slot, base)
    }
}

/// A peer that looks for dead cycles only when told to.
///
/// Only churn makes any, and it says when. The default trigger would search the graph and the cache again and again
/// for nothing, which takes several times as long as the workload itself.
pub fn start<P: Default>() -> &'static mut P {
    dumpster::unsync::set_collect_condition(|_| false);
    super::leak(P::default())
}
