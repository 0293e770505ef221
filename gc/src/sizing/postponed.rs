//! The pause that is owed because of [nesting](crate::mutator::nesting).
//!
//! The program may ask for one where it cannot have it. And a heap that is entered from two places in turn is searched
//! each time, as far as a minor collection would go. Such a collection makes the next searches short.

use super::{CollectionCause, Goal, PauseKind, Request};
use crate::config::tunables::{SEARCH_STEPS_PER_PAUSE, SEARCHES_PER_PAUSE};

#[derive(Default)]
pub(super) struct Postponed {
    request: Option<Request>,
    /// The work of the searches since the last pause.
    search_steps: usize,
}

/// What `Mutator::compact` asks for, which makes up for anything.
const UTMOST: Request = Request { kind: PauseKind::Full(Some(Goal::Smallest)), cause: CollectionCause::Requested };

/// How much must be done to make up for a request.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    AnyPause,
    FullCollection,
    /// The program's own calls also give memory back.
    JustThat,
}

fn need(request: Request) -> Need {
    match (request.kind, request.cause) {
        (PauseKind::Minor, _) => Need::AnyPause,
        (_, CollectionCause::Requested) => Need::JustThat,
        _ => Need::FullCollection,
    }
}

impl Postponed {
    pub(super) fn request(&self) -> Option<Request> {
        self.request
    }

    pub(super) fn add(&mut self, request: Request) {
        self.request = Some(match self.request {
            Some(owed) if need(owed) > need(request) => owed,
            Some(owed) if need(owed) == Need::JustThat && owed != request => UTMOST,
            _ => request,
        });
    }

    pub(super) fn note_search(&mut self, steps: usize) {
        self.search_steps = self.search_steps.saturating_add(steps);
        if self.search_steps > steps.saturating_mul(SEARCHES_PER_PAUSE).saturating_add(SEARCH_STEPS_PER_PAUSE) {
            self.add(PauseKind::Minor.because(CollectionCause::Nesting));
        }
    }

    pub(super) fn note_start(&mut self, request: Request) {
        self.request.take_if(|&mut owed| match need(owed) {
            Need::AnyPause => true,
            Need::FullCollection => request == owed || matches!(request.kind, PauseKind::Full(_)),
            Need::JustThat => request == owed || request == UTMOST,
        });
        self.search_steps = 0;
    }
}
