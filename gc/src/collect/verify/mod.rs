//! The heap checker behind the `verify` option.
//!
//! It is slow and simple on purpose, and shares no scanning code with the collector: it finds
//! pointers only by calling `trace`, and keeps what it has seen in hash sets. So unlike the
//! collector, it needs memory.

mod blocks;
mod objects;

use super::Parts;
use crate::{
    mutator::World,
    platform::{Address, abort::abort, hash::AddressSet, on_demand::OnDemand},
};
use std::{fmt, mem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Before,
    After,
    EndOfMarking,
}

/// Aborts, with the first thing found wrong.
fn fail(moment: Moment, fault: fmt::Arguments<'_>) -> ! {
    let moment = match moment {
        Moment::Before => "before a collection",
        Moment::After => "after a collection",
        Moment::EndOfMarking => "at the end of a marking in slices",
    };
    abort(format_args!("verify failed {moment}: {fault}"))
}

/// What a heap with the option calls.
pub(super) struct Checks {
    pub(super) note_allocation: fn(&mut Verifier, Address),
    pub(super) check: fn(&mut Verifier, &World<'_>, &Parts, bool, bool, Moment),
    pub(super) check_marks: fn(&World<'_>),
}

static ENABLED: OnDemand<Checks> = OnDemand::new();

/// Comes before a heap is made with the option.
pub(crate) fn enable_verifier() {
    ENABLED.enable(&Checks {
        note_allocation: Verifier::note_allocation,
        check: Verifier::check,
        check_marks: objects::check_marks,
    });
}

pub(super) fn checks() -> &'static Checks {
    // Text can turn the option on in any program.
    if cfg!(feature = "options") {
        enable_verifier();
    }
    ENABLED.get().expect("the builder enables it")
}

#[derive(Default)]
pub(super) struct Verifier {
    /// The young objects: those made since the last collection, and those that it left young or unlisted.
    young: AddressSet<Address>,
    /// Whether the heap was pretenuring at the last check.
    had_unlisted: bool,
}

impl Verifier {
    fn note_allocation(&mut self, payload: Address) {
        self.young.insert(payload);
    }

    /// Aborts if the heap is corrupt.
    fn check(&mut self, world: &World<'_>, parts: &Parts, is_marking: bool, has_unlisted: bool, moment: Moment) {
        let has_copied_nothing = mem::replace(&mut self.had_unlisted, has_unlisted) && has_unlisted;
        let known = (moment == Moment::Before || has_copied_nothing).then_some(&self.young);
        blocks::check(&parts.spaces, is_marking, moment);
        let reached = objects::check(parts, world, known, is_marking, has_unlisted, moment);
        // Unlisted objects stay until a marking ends, whether anything reaches them or not.
        if !has_unlisted || (moment == Moment::After && !is_marking) {
            self.young = reached;
        }
    }
}
