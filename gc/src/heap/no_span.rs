//! What stands for `span.rs` without the `tracing` feature.

use crate::{platform::first_panic::FirstPanic, sizing::Request, stats::Collection};

#[derive(Default)]
pub(super) struct OpenSpans {}

pub(super) struct Span;

impl Span {
    pub(super) fn new(_: &OpenSpans) -> Self {
        Self
    }

    pub(super) fn open(&mut self, _: Request, _can_wait: bool, _: &mut FirstPanic) -> bool {
        true
    }

    pub(super) fn owed_request(&self) -> Option<Request> {
        None
    }

    pub(super) fn close(&mut self, _: &Collection, _: &mut FirstPanic) {}
}
