//! A pause includes the wait for other threads, which is also reported apart.

use crate::coordination::{collect_beside_a_dawdler, wait_for_cue};
use std::{sync::mpsc, time::Duration};
use tenure::{Collection, Heap, Mode, Mutator};
use tenure_tests::{exact_heap, in_child_with_cue};

fn recorder() -> (impl Fn(&Collection) + Send + Sync, mpsc::Receiver<Collection>) {
    let (sender, pauses) = mpsc::channel();
    (move |collection: &Collection| sender.send(collection.clone()).unwrap(), pauses)
}

#[test]
fn a_late_thread_lengthens_the_pause_and_shows_in_every_report() {
    // The late thread stays until the heap has warned of it, so the wait is known to be at least this.
    const WARNED_AFTER: Duration = Duration::from_millis(50);
    let run = in_child_with_cue(&format!("log, stall-warning={WARNED_AFTER:?}"), "has waited", || {
        let heap = Heap::new_shared();
        let (record, pauses) = recorder();
        heap.enter(|mc| mc.on_collection(record));
        collect_beside_a_dawdler(&heap, |_| wait_for_cue());
        heap.enter(Mutator::collect_minor);

        let [late, alone] = Vec::from_iter(pauses.try_iter()).try_into().unwrap();
        assert!(late.wait >= WARNED_AFTER && late.pause > late.wait, "{late:?}");
        let stats = heap.enter(|mc| mc.stats());
        assert_eq!((stats.total_wait, stats.longest_wait), (late.wait + alone.wait, late.wait.max(alone.wait)));
        assert_eq!((stats.total_pause, stats.longest_pause), (late.pause + alone.pause, late.pause.max(alone.pause)));
        let line = format!("{:.2?} waiting for threads to stop, {:.2?} at most", stats.total_wait, stats.longest_wait);
        assert!(stats.to_string().contains(&line), "{stats}");
        eprintln!("expected: in {:.2?}, {:.2?} of it waiting", late.pause, late.wait);
    });
    run.assert_success();
    let (log, expected) = run.stderr.split_once("expected: ").unwrap();
    assert!(log.contains(&format!("#1 major (requested) {}", expected.trim_end())), "{}", run.stderr);
}

#[test]
fn a_heap_that_is_not_shared_never_waits() {
    fn check<M: Mode>(mc: &mut Mutator<M>, pauses: mpsc::Receiver<Collection>) {
        mc.collect_minor();
        mc.collect();
        let pauses: [_; 2] = Vec::from_iter(pauses.try_iter()).try_into().unwrap();
        assert!(pauses.iter().all(|pause| pause.wait.is_zero() && !pause.to_string().contains("waiting")));
        let stats = mc.stats();
        assert!(stats.total_wait.is_zero() && stats.longest_wait.is_zero() && !stats.to_string().contains("waiting"));
    }

    let (record, pauses) = recorder();
    exact_heap("").enter(|mc| {
        mc.on_collection(record);
        check(mc, pauses);
    });
    let (record, pauses) = recorder();
    Heap::builder().sendable().ignore_env().build().unwrap().enter(|mc| {
        mc.on_collection(record);
        check(mc, pauses);
    });
}
