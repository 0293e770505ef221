//! A `tracing` subscriber panics at each point in turn.

use crate::trial::{Trial, at_each_point};
use tenure_tests::in_child;
use tracing::{
    Event, Metadata, Subscriber,
    span::{Attributes, Id, Record},
};

struct FaultySubscriber(&'static Trial);

impl Subscriber for FaultySubscriber {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        self.0.pass(Id::from_u64(1))
    }

    fn record(&self, _: &Id, _: &Record<'_>) {
        self.0.point();
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {
        self.0.point();
    }

    fn enter(&self, _: &Id) {
        self.0.point();
    }

    fn exit(&self, _: &Id) {
        self.0.point();
    }
}

#[test]
fn a_tracing_subscriber() {
    // What `tracing` caches about a span depends on the other threads of the process.
    let run = in_child("", || {
        at_each_point(|trial| {
            trial.in_heap("", |mc| {
                mc.alloc(trial.fragile());
                trial.catch(|| tracing::subscriber::with_default(FaultySubscriber(trial), || mc.compact()));
            });
        });
    });
    run.assert_success();
}
