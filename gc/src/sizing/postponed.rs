//! The pause that is owed because of [nesting](crate::mutator::nesting).
//!
//! The program may ask for one where it cannot have it. And a heap that is entered from two places in turn is searched
//! each time, as far as a minor collection would go. Such a collection makes the next searches short.

use super::{CollectionCause, PauseKind, Request};
use crate::config::tunables::{SEARCH_STEPS_PER_PAUSE, SEARCHES_PER_PAUSE};

#[derive(Default)]
pub(super) struct Postponed {
    request: Option<Request>,
    /// The work of the searches since the last pause.
    search_steps: usize,
}

/// Whether a pause of this kind makes up for one that is `owed`.
fn covers(kind: PauseKind, owed: PauseKind) -> bool {
    match (kind, owed) {
        (PauseKind::Full(Some(_)), _) | (_, PauseKind::Minor) => true,
        // It goes on to compact if that is due.
        (PauseKind::Full(None), PauseKind::Compact(_)) => true,
        _ => kind == owed,
    }
}

impl Postponed {
    pub(super) fn request(&self) -> Option<Request> {
        self.request
    }

    pub(super) fn add(&mut self, request: Request) {
        if self.request.is_none_or(|owed| !covers(owed.kind, request.kind)) {
            self.request = Some(request);
        }
    }

    pub(super) fn note_search(&mut self, steps: usize) {
        self.search_steps = self.search_steps.saturating_add(steps);
        if self.search_steps > steps.saturating_mul(SEARCHES_PER_PAUSE).saturating_add(SEARCH_STEPS_PER_PAUSE) {
            self.add(PauseKind::Minor.because(CollectionCause::Nesting));
        }
    }

    pub(super) fn note_start(&mut self, kind: PauseKind) {
        self.request.take_if(|owed| covers(kind, owed.kind));
        self.search_steps = 0;
    }
}
