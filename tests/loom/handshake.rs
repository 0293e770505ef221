//! The safepoint handshake. A context here is a cell that loom watches, so any schedule in which
//! a leader and a running thread can both touch one fails, as does any that deadlocks.

use crate::{
    check,
    safepoint::{Handshake, Refusal, Site, Stop, StopRequest, Task, Ticket},
};
use loom::{cell::UnsafeCell, thread};
use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

type Context = Arc<UnsafeCell<()>>;
type Heap = Arc<Handshake<Context>>;

fn touch(context: &Context) {
    context.with_mut(|_| ());
}

#[allow(clippy::arc_with_non_send_sync, reason = "loom runs all its threads on one")]
fn visit(heap: &Heap, body: impl FnOnce(Ticket, &Context)) {
    let (ticket, context) = heap.arrive(Site::of::<()>(), || Arc::new(UnsafeCell::new(())));
    touch(&context);
    body(ticket, &context);
    touch(&context);
    heap.leave(ticket);
}

fn request(ticket: Ticket, refusals: usize) -> StopRequest {
    StopRequest { ticket, refusals, is_entering: false }
}

/// Returns whether this thread led.
fn try_to_collect(heap: &Heap, request: StopRequest, during: impl Fn()) -> bool {
    let Ok(Stop { contexts, threads, wait }) = heap.stop(request, Some((Duration::ZERO, &|_| ()))) else {
        return false;
    };
    assert!((1..=contexts.len()).contains(&threads) && wait.is_zero());
    contexts.iter().for_each(touch);
    during();
    heap.resume();
    true
}

fn collect(heap: &Heap, ticket: Ticket, during: impl Fn()) {
    assert!((0..10).any(|refusals| try_to_collect(heap, request(ticket, refusals), &during)));
}

#[allow(clippy::arc_with_non_send_sync, reason = "loom runs all its threads on one")]
fn run(preemptions: usize, threads: &'static [fn(&Heap)]) {
    check(preemptions, move || {
        let heap = Arc::new(Handshake::new());
        let others = threads[1..].iter().map(|body| (body, Arc::clone(&heap)));
        let others: Vec<_> = others.map(|(body, heap)| thread::spawn(move || body(&heap))).collect();
        threads[0](&heap);
        others.into_iter().for_each(|other| other.join().unwrap());
        assert!(!heap.contexts().1 && !heap.is_stopping());
    });
}

fn collects(heap: &Heap) {
    visit(heap, |ticket, _| collect(heap, ticket, || ()));
}

fn polls(heap: &Heap) {
    visit(heap, |ticket, context| {
        for _ in 0..2 {
            if heap.is_stopping() {
                heap.poll(ticket, false);
            }
            touch(context);
        }
    });
}

fn goes_outside(heap: &Heap) {
    visit(heap, |ticket, _| {
        heap.step_out(ticket);
        heap.step_in(ticket);
    });
}

/// The safepoint with which a stay begins, where a collection is due.
fn collects_on_entry(heap: &Heap) {
    visit(heap, |ticket, _| {
        if !heap.is_out_of_patience(ticket) && heap.poll(ticket, true) != Some(Refusal::GaveUp) {
            try_to_collect(heap, StopRequest { is_entering: true, ..request(ticket, 0) }, || ());
        }
    });
}

/// Waits inside for a thread that runs `worker`.
fn waits_inside_for(heap: &Heap, worker: fn(&Heap)) {
    visit(heap, |_, _| {
        let other = Arc::clone(heap);
        thread::spawn(move || worker(&other)).join().unwrap();
    });
}

#[test]
fn a_worker_enters_while_its_parent_waits_inside_whoever_leads() {
    run(5, &[|heap| waits_inside_for(heap, collects_on_entry)]);
    run(2, &[|heap| waits_inside_for(heap, collects_on_entry), collects]);
    run(2, &[|heap| waits_inside_for(heap, goes_outside), collects]);
}

/// Every visit has the same site, so the parent that leaves late puts the next one's worker in debt.
#[test]
fn a_worker_enters_at_a_site_that_owes_a_wait() {
    fn waits_twice(heap: &Heap) {
        waits_inside_for(heap, collects_on_entry);
        waits_inside_for(heap, collects_on_entry);
    }

    run(5, &[waits_twice]);
    run(2, &[waits_twice, collects]);
    run(2, &[waits_twice, collects_on_entry]);
}

#[test]
fn a_worker_that_follows_a_leader_of_its_site_enters_when_that_gives_up_or_is_replaced() {
    fn waits_for_two(heap: &Heap, second: fn(&Heap)) {
        waits_inside_for(heap, collects_on_entry);
        visit(heap, |_, _| {
            let (first_heap, second_heap) = (Arc::clone(heap), Arc::clone(heap));
            let first = thread::spawn(move || collects_on_entry(&first_heap));
            thread::spawn(move || second(&second_heap)).join().unwrap();
            first.join().unwrap();
        });
    }

    /// It has been refused before, and so takes the lead from any other.
    fn takes_over(heap: &Heap) {
        visit(heap, |ticket, _| {
            _ = try_to_collect(heap, StopRequest { is_entering: true, ..request(ticket, 1) }, || ())
        });
    }

    run(3, &[|heap| waits_for_two(heap, collects_on_entry)]);
    run(3, &[|heap| waits_for_two(heap, takes_over)]);
}

#[test]
fn a_thread_that_gives_up_lets_nobody_into_a_pause() {
    run(5, &[collects_on_entry, collects_on_entry]);
    run(2, &[collects_on_entry, collects_on_entry, collects]);
    run(2, &[collects_on_entry, collects_on_entry, polls]);
}

#[test]
fn a_stop_excludes_threads_that_poll_leave_or_go_outside() {
    run(3, &[collects, polls, goes_outside]);
}

#[test]
fn rival_leaders_take_turns() {
    run(5, &[collects, collects]);
    run(2, &[collects, collects, collects]);
}

#[test]
fn a_thread_that_was_refused_takes_the_lead_from_those_that_were_not() {
    fn tries_once(heap: &Heap) {
        visit(heap, |ticket, _| _ = try_to_collect(heap, request(ticket, 0), || ()));
    }

    fn tries_again(heap: &Heap) {
        visit(heap, |ticket, _| assert!(try_to_collect(heap, request(ticket, 1), || ())));
    }

    run(5, &[tries_once, tries_again]);
    run(2, &[tries_once, tries_again, tries_once]);
    run(2, &[tries_once, tries_again, polls]);
}

#[test]
fn a_thread_that_stays_outside_delays_nobody() {
    run(
        4,
        &[|heap| {
            visit(heap, |ticket, _| {
                heap.step_out(ticket);
                let other = Arc::clone(heap);
                thread::spawn(move || collects(&other)).join().unwrap();
                heap.step_in(ticket);
            });
        }],
    );
}

#[test]
fn a_stopped_thread_takes_up_work() {
    static HELPED: AtomicUsize = AtomicUsize::new(0);

    fn leads(heap: &Heap) {
        let task = Task { run: |amount| _ = HELPED.fetch_add(amount as usize, Relaxed), argument: 1 };
        visit(heap, |ticket, _| collect(heap, ticket, || assert!(heap.offer(task, 2) <= 1)));
    }

    run(4, &[leads, polls]);
    assert!(HELPED.load(Relaxed) > 0);
}
