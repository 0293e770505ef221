//! `gc` (rust-gc): mark and sweep with root counts.
//!
//! It has default settings on trees, and [`with_doubling`] where most of the heap is live.

#![allow(non_local_definitions)] // raised by the output of gc_derive

use super::like_rc;
use crate::workloads::pause::Pause;
use gc::{Finalize, Gc, GcCell, Trace};
use std::mem;

like_rc::trees::objects! { #[derive(Trace, Finalize)] Gc }
like_rc::gcbench::objects! { #[derive(Trace, Finalize)] Gc, GcCell }
like_rc::churn::objects! { #[derive(Trace, Finalize)] Gc, GcCell }
like_rc::splay::objects! { #[derive(Trace, Finalize)] Gc, GcCell<[Option<Gc<Node>>; 2]> }
like_rc::graph::objects! { #[derive(Trace, Finalize)] Gc, GcCell }
like_rc::lru::objects! { #[derive(Trace, Finalize)] Gc, GcCell, #[unsafe_ignore_trace] value }
like_rc::records::objects! { #[derive(Trace, Finalize)] Gc, #[unsafe_ignore_trace] fields }

impl Pause for trees::Peer {
    fn full_collection(&mut self) {
        gc::force_collect();
    }
}

impl<P: Trace> like_rc::splay::Children<P> for GcCell<[Option<P>; 2]> {
    #[inline(always)]
    fn replace_side(&self, side: usize, child: Option<P>) -> Option<P> {
        mem::replace(&mut self.borrow_mut()[side], child)
    }
}

/// The method that the cache needs, and `GcCell` lacks.
trait Replace<T> {
    fn replace(&self, value: T) -> T;
}

impl<T: Trace> Replace<T> for GcCell<T> {
    #[inline(always)]
    fn replace(&self, value: T) -> T {
        mem::replace(&mut self.borrow_mut(), value)
    }
}

/// A peer whose heap may double between collections, as tenure's may. By default it grows by 43%.
pub fn with_doubling<P: Default>() -> &'static mut P {
    gc::configure(|config| {
        config.used_space_ratio = 0.5;
        config.threshold = 1 << 20;
    });
    super::leak(P::default())
}
