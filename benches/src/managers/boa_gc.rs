//! `boa_gc`: mark and sweep, with roots found from reference counts.

use super::like_rc;
use crate::workloads::pause::Pause;
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use std::cell::Cell;

like_rc::trees::objects! { #[derive(Trace, Finalize)] Gc }
like_rc::gcbench::objects! { #[derive(Trace, Finalize)] Gc, GcRefCell }
like_rc::churn::objects! { #[derive(Trace, Finalize)] Gc, GcRefCell }
like_rc::splay::objects! { #[derive(Trace, Finalize)] Gc, [Cell<Option<Gc<Node>>>; 2] }
like_rc::graph::objects! { #[derive(Trace, Finalize)] Gc, GcRefCell }
like_rc::lru::objects! { #[derive(Trace, Finalize)] Gc, Cell, #[unsafe_ignore_trace] value }
like_rc::records::objects! { #[derive(Trace, Finalize)] Gc, #[unsafe_ignore_trace] fields }

impl Pause for trees::Peer {
    fn full_collection(&mut self) {
        boa_gc::force_collect();
    }
}
