//! Shared heaps, whose threads stop for each other and help to collect.

use crate::{
    allocator::{self, refusing},
    sweep::{Way, each_refusal, in_own_process},
};
use std::{
    io::{self, Read},
    sync::Barrier,
    thread,
};
use tenure::{AtomicGc, Gc, Mutator, Shared};
use tenure_tests::{DropCounter, exact_shared_heap, in_child_with_cue};

const THREADS: usize = 3;
const CELLS: usize = 400;

/// The allocator refuses between the second meeting and the third.
fn take_part(mc: &mut Mutator<Shared>, way: Way, meeting: &Barrier) {
    let drops = DropCounter::default();
    let cell = |_| mc.alloc(AtomicGc::new(None));
    let cells = tenure::Root::<Vec<Gc<AtomicGc<usize>>>>::new(mc, (0..CELLS).map(cell).collect());
    mc.collect();
    (0..CELLS).for_each(|_| _ = mc.alloc(drops.track()));
    mc.outside(|| (0..2).for_each(|_| _ = meeting.wait()));
    for round in 0..4 {
        for (index, cell) in cells.get_ref(mc).iter().enumerate().skip(round).step_by(4) {
            cell.store(Some(mc.alloc(index)));
        }
        way.step(mc);
    }
    mc.outside(|| (0..2).for_each(|_| _ = meeting.wait()));
    mc.compact();
    assert!(cells.get_ref(mc).iter().map(|cell| *cell.load().unwrap()).eq(0..CELLS));
    mc.outside(|| meeting.wait());
    assert_eq!(drops.count(), CELLS);
}

#[test]
fn threads_write_and_collect_together() {
    in_own_process(|| {
        for way in Way::ALL {
            each_refusal(&format!("{way:?}"), || {
                let heap = exact_shared_heap(&format!("workers=3, force-parallel, {}", way.options()));
                let meeting = Barrier::new(THREADS + 1);
                thread::scope(|scope| {
                    (0..THREADS).for_each(|_| _ = scope.spawn(|| heap.enter(|mc| take_part(mc, way, &meeting))));
                    meeting.wait();
                    refusing(|| (0..2).for_each(|_| _ = meeting.wait()));
                    (0..2).for_each(|_| _ = meeting.wait());
                });
            });
        }
    });
}

#[test]
fn a_late_thread_is_named() {
    let run = in_child_with_cue("", "for thread `late`", || {
        let (heap, meeting) = (exact_shared_heap("stall-warning=1ms"), Barrier::new(2));
        let stall = |mc: &mut Mutator<Shared>| {
            let mut input = io::stdin().lock();
            meeting.wait();
            assert_eq!(input.read(&mut [0]).unwrap(), 0);
            mc.safepoint();
            meeting.wait();
        };
        thread::scope(|scope| {
            thread::Builder::new().name("late".into()).spawn_scoped(scope, || heap.enter(stall)).unwrap();
            heap.enter(|mc| {
                meeting.wait();
                allocator::plan(allocator::ALL);
                refusing(|| mc.collect_minor());
                meeting.wait();
            });
        });
    });
    run.assert_success();
    assert!(run.stderr.contains("for thread `late`"), "{run:?}");
}
