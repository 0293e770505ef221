//! Asking the cache for what a value leads to, a little before the value is traced.
//!
//! `trace` needs each answer at once, so a pass cannot put a pointer off as it can one from a
//! bitmap. It traces the value twice instead. The first time changes nothing and waits for nothing:
//! it prefetches each young target, and each buffer without going into it.

use crate::{
    memory::Block,
    object::{Object, Tracer, TypeInfo, Visitor, WeakRef},
    platform::Address,
};
use std::ops::Range;

/// Lends `body` a tracer that only prefetches.
#[inline(always)]
pub(crate) fn prefetch(body: impl FnOnce(&mut Tracer)) {
    Tracer::prefetching(&mut Prefetcher, body);
}

/// Prefetches what an object's `trace` will read.
///
/// # Safety
/// The caller [may touch](super#who-may-touch-an-object) the object, and `info` is its descriptor.
#[inline(always)]
pub(super) unsafe fn prefetch_targets(object: Object, info: &'static TypeInfo) {
    // SAFETY: the function is the object's own, and nothing else is using the object.
    prefetch(|tracer| unsafe { (info.trace)(object.address(), tracer) });
}

struct Prefetcher;

// SAFETY: it returns each target as it is.
unsafe impl Visitor for Prefetcher {
    #[inline(always)]
    fn visit(&mut self, target: Object) -> Object {
        // No pass reads an old object at the time that it finds it.
        if !Block::of(target).kind().is_old() {
            target.prefetch();
        }
        target
    }

    fn visit_outside_cell(&mut self, _: Range<Address>) {}

    fn visit_weak(&mut self, _: WeakRef<'_>) {}
}
