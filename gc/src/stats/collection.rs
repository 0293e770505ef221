//! The record of one pause.

use crate::{
    config::Bytes,
    sizing::{CollectionCause, CollectionKind},
};
use std::{fmt, time::Duration};

/// One pause, as [`Mutator::on_collection`](crate::Mutator::on_collection) reports it. `Display`
/// gives the line of the `log` option.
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
    /// Which pause of its heap this was, from 1.
    pub number: u64,
    /// What it did.
    pub kind: CollectionKind,
    /// Why it happened.
    pub cause: CollectionCause,
    /// How long it took, with its `wait` and without its destructors.
    pub pause: Duration,
    /// The part of `pause` in which it waited for the other threads of a shared heap to stop.
    pub wait: Duration,
    /// Whether another thread took part in it.
    pub was_parallel: bool,
    /// The bytes of the objects that it moved.
    pub bytes_copied: usize,
    /// The bytes of the objects that it made old.
    pub bytes_promoted: usize,
    /// Its part of [`Stats::bytes_rescanned`](crate::Stats::bytes_rescanned).
    pub bytes_rescanned: usize,
    /// The objects whose destructors it ran.
    pub objects_dropped: usize,
    /// The bytes of the objects that it found alive, if it ended a marking of the whole heap.
    pub live_bytes: Option<usize>,
    /// The bytes of the blocks that held objects after it.
    pub used_bytes: usize,
    /// The bytes of all the heap's blocks as it ended, used or free.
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
