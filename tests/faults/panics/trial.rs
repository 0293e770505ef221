//! Running a test once for each point at which it can panic. The tests of the optional features use it too.

use crate::ledger::{Ledger, Token};
use std::{
    mem,
    ops::Range,
    panic::{self, AssertUnwindSafe},
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};
use tenure::{Heap, Mutator, Trace};
use tenure_tests::{Node, heap};

/// One run of a test, which numbers the points that it passes and panics at some of them.
pub struct Trial {
    pub ledger: &'static Ledger,
    failing: Range<usize>,
    passed: AtomicUsize,
    is_over: AtomicBool,
}

/// The payload of the panic at a point. It panics again if it is dropped, which must harm nothing either.
struct Injected(usize);

impl Drop for Injected {
    fn drop(&mut self) {
        panic::resume_unwind(Box::new("in a payload's destructor"));
    }
}

/// A value whose destructor is a point.
#[derive(Trace)]
pub struct Fragile(pub Token, #[trace(skip)] &'static Trial);

impl Drop for Fragile {
    fn drop(&mut self) {
        self.1.point();
    }
}

impl Trial {
    pub fn point(&self) {
        if !self.is_over.load(Relaxed)
            && let point = self.passed.fetch_add(1, Relaxed)
            && self.failing.contains(&point)
        {
            // Unlike `panic!`, this prints nothing.
            panic::resume_unwind(Box::new(Injected(point)));
        }
    }

    /// Returns `value` after a point.
    pub fn pass<T>(&self, value: T) -> T {
        self.point();
        value
    }

    pub fn fragile(&'static self) -> Fragile {
        Fragile(self.ledger.token(), self)
    }

    /// Asserts that what comes out of `body` is the first panic in it, if there was one.
    #[track_caller]
    pub fn catch<R>(&self, body: impl FnOnce() -> R) -> Option<R> {
        let start = self.passed.load(Relaxed);
        let result = panic::catch_unwind(AssertUnwindSafe(body)).map_err(|payload| {
            let injected = payload.downcast::<Injected>().unwrap_or_else(|other| panic::resume_unwind(other));
            mem::ManuallyDrop::new(*injected).0
        });
        let first = (start..self.passed.load(Relaxed)).find(|point| self.failing.contains(point));
        assert_eq!(result.as_ref().err(), first.as_ref(), "the wrong panic came out");
        result.ok()
    }

    /// Runs `body` in a verified heap, which must then still work and hold its data.
    pub fn in_heap(&self, options: &str, body: impl FnOnce(&mut Mutator)) {
        self.with_heap(options, |heap| heap.enter(body));
    }

    pub fn with_heap(&self, options: &str, body: impl FnOnce(&Heap)) {
        let heap = heap(&format!("verify, {options}"));
        let list = heap.enter(|mc| mc.root(Node::list(mc, 10)));
        heap.enter(Mutator::collect);
        body(&heap);
        self.is_over.store(true, Relaxed);
        heap.enter(|mc| {
            list.get(mc).right.set(Some(Node::leaf(mc, 55)));
            mc.collect_minor();
            mc.compact();
            assert_eq!(Node::sum(list.get(mc)), 100);
        });
    }
}

/// Returns how many points the test passed.
fn run(failing: Range<usize>, test: &impl Fn(&'static Trial)) -> usize {
    let (passed, is_over) = Default::default();
    let trial = &*Box::leak(Box::new(Trial { ledger: Ledger::new(), failing: failing.clone(), passed, is_over }));
    if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| test(trial))) {
        mem::forget(payload);
        panic!("it failed with panics at the points {failing:?}");
    }
    assert_eq!(trial.ledger.alive(), 0, "with panics at the points {failing:?}");
    trial.passed.load(Relaxed)
}

fn sweep(failing: fn(usize) -> Range<usize>, test: impl Fn(&'static Trial)) {
    let points = run(0..0, &test);
    assert!(points > 0, "the test has no point to panic at");
    for point in 0..points {
        assert!(run(failing(point), &test) > point, "point {point} was not reached");
    }
}

/// Runs `test` once for each point that it passes, with a panic there. Every token must be dropped once.
pub fn at_each_point(test: impl Fn(&'static Trial)) {
    sweep(|point| point..point + 1, test);
}

/// Like [`at_each_point`], and then again with a panic at every later point too.
pub fn at_and_after_each_point(test: impl Fn(&'static Trial)) {
    at_each_point(&test);
    sweep(|point| point..usize::MAX, test);
}
