//! A `tracing` span around each pause and its destructors.
//!
//! A subscriber is the program's code, so it hears of a pause only before the threads are stopped
//! and after they run again. By the first, a thread cannot know that it will lead. So one that has
//! opened a span collects even if another does so first, and one that sees an open span leaves a
//! collection that is merely due to its owner.

use crate::{
    platform::first_panic::FirstPanic,
    sizing::{CollectionKind, PauseKind, Request},
    stats::Collection,
};
use ::tracing::{
    Level,
    field::{Empty, display},
    span::EnteredSpan,
};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many of a heap's threads have a span open.
#[derive(Default)]
pub(super) struct OpenSpans(AtomicUsize);

/// One thread's span, while it is at a safepoint.
pub(super) struct Span<'a> {
    all: &'a OpenSpans,
    /// What it was opened for. It then counts in `all`.
    request: Option<Request>,
    entered: Option<EnteredSpan>,
}

impl<'a> Span<'a> {
    pub(super) fn new(all: &'a OpenSpans) -> Self {
        Self { all, request: None, entered: None }
    }

    /// Returns false if the thread, whose collection `can_wait`, is to leave it to another.
    pub(super) fn open(&mut self, request: Request, can_wait: bool, panic: &mut FirstPanic) -> bool {
        let is_wanted = || ::tracing::span_enabled!(target: "tenure", Level::DEBUG);
        if self.request.is_some() || panic.catch(is_wanted) != Some(true) {
            return true;
        }
        if self.all.0.try_update(Relaxed, Relaxed, |open| (open == 0 || !can_wait).then_some(open + 1)).is_err() {
            return false;
        }
        self.request = Some(request);
        self.entered = panic.catch(|| {
            let span = ::tracing::debug_span!(
                target: "tenure",
                "collection",
                kind = %CollectionKind::from(request.kind),
                cause = %request.cause,
                number = Empty,
                bytes_copied = Empty,
                bytes_promoted = Empty,
                used_bytes = Empty,
            );
            span.entered()
        });
        true
    }

    /// What the thread must do if nothing is due any more.
    pub(super) fn owed_request(&self) -> Option<Request> {
        self.request.map(|request| PauseKind::Minor.because(request.cause))
    }

    pub(super) fn close(&mut self, collection: &Collection, panic: &mut FirstPanic) {
        if let Some((span, request)) = self.entered.as_ref().zip(self.request) {
            panic.catch(|| {
                if (collection.kind, collection.cause) != (request.kind.into(), request.cause) {
                    span.record("kind", display(collection.kind)).record("cause", display(collection.cause));
                }
                span.record("number", collection.number)
                    .record("bytes_copied", collection.bytes_copied)
                    .record("bytes_promoted", collection.bytes_promoted)
                    .record("used_bytes", collection.used_bytes);
            });
        }
        panic.drop_each([std::mem::replace(self, Self::new(self.all))]);
    }
}

impl Drop for Span<'_> {
    fn drop(&mut self) {
        if self.request.is_some() {
            self.all.0.fetch_sub(1, Relaxed);
        }
    }
}
