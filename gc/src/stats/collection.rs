//! The record of one pause.

use crate::{
    config::Bytes,
    sizing::{CollectionCause, CollectionKind},
};
use std::{fmt, time::Duration};

/// The record of one pause, which [`Mutator::on_collection`](crate::Mutator::on_collection) passes to its observer.
///
/// `Display` prints the same line as the `log` option. [`Stats`](crate::Stats#terms) explains the terms.
///
/// ```
/// # use tenure::*;
/// # Heap::new().enter(|mc| {
/// let (sender, pauses) = std::sync::mpsc::channel::<Collection>();
/// mc.on_collection(move |collection| sender.send(collection.clone()).unwrap());
/// mc.collect_minor();
/// let collection = pauses.try_recv().unwrap();
/// assert_eq!((collection.kind, collection.cause), (CollectionKind::Minor, CollectionCause::Requested));
/// assert!(collection.to_string().contains("minor (requested)"));
/// # });
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collection {
    /// The pause's number among those of its heap, counted from 1.
    pub number: u64,
    /// What the pause did.
    pub kind: CollectionKind,
    /// Why the pause happened.
    pub cause: CollectionCause,
    /// How long the pause took. This includes `wait`, but not the destructors that ran afterwards.
    pub pause: Duration,
    /// The part of `pause` that was spent waiting for the other threads of a shared heap to stop.
    pub wait: Duration,
    /// Whether more than one thread did the pause's work.
    pub was_parallel: bool,
    /// The bytes of the objects that the pause moved.
    pub bytes_copied: usize,
    /// The bytes of the objects that the pause promoted to the old generation.
    pub bytes_promoted: usize,
    /// What the pause added to [`Stats::bytes_rescanned`](crate::Stats::bytes_rescanned).
    pub bytes_rescanned: usize,
    /// The number of objects whose destructors ran after this pause.
    pub objects_dropped: usize,
    /// The bytes of all live objects, if this pause finished a major collection's search for them.
    pub live_bytes: Option<usize>,
    /// The bytes of the blocks that held objects after the pause.
    pub used_bytes: usize,
    /// The bytes of all the heap's blocks, used or free, at the end of the pause.
    pub mapped_bytes: usize,
}

impl fmt::Display for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, kind, cause, pause, .. } = self;
        write!(f, "#{number} {kind} ({cause}) in {pause:.2?}")?;
        if !self.wait.is_zero() {
            write!(f, ", {:.2?} of it waiting", self.wait)?;
        }
        f.write_str(if self.was_parallel { ", parallel" } else { "" })?;
        write!(f, ": copied {}, promoted {}", Bytes::from(self.bytes_copied), Bytes::from(self.bytes_promoted))?;
        write!(f, ", rescanned {}", Bytes::from(self.bytes_rescanned))?;
        if let Some(live) = self.live_bytes {
            write!(f, ", live {}", Bytes::from(live))?;
        }
        write!(f, ", heap {} of {}", Bytes::from(self.used_bytes), Bytes::from(self.mapped_bytes))
    }
}
