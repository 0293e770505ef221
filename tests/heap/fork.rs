//! A forked child has its parent's memory, with any lock that was held, and none of its other threads.

use std::{
    io,
    panic::{self, AssertUnwindSafe},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};
use tenure::Mutator;
use tenure_tests::{Node, PATIENCE, eventually, exact_heap, in_child};

const PARALLEL: &str = "workers=3, force-parallel";

/// Runs `body` in a fork, and returns whether it neither panicked nor hung.
#[must_use]
fn succeeds_in_fork(body: impl FnOnce()) -> bool {
    // SAFETY: the child never returns into the harness. It uses only `malloc`, which the C library
    // keeps whole across a fork, and the crate under test.
    let child = unsafe { libc::fork() };
    assert!(child >= 0, "{}", io::Error::last_os_error());
    if child == 0 {
        // SAFETY: it has no preconditions. The signal turns a hang into a failure.
        unsafe { libc::alarm(PATIENCE.as_secs() as u32) };
        let result = panic::catch_unwind(AssertUnwindSafe(body));
        // SAFETY: it has no preconditions.
        unsafe { libc::_exit(result.is_err().into()) };
    }
    let mut status = -1;
    // SAFETY: the status is written to a local.
    unsafe { libc::waitpid(child, &mut status, 0) };
    status == 0
}

fn collect_a_tree(mc: &mut Mutator, depth: u32) {
    let tree = mc.root(Node::tree(mc, depth));
    mc.collect();
    assert_eq!(Node::sum(tree.get(mc)), (2 << depth) - 1);
}

fn assert_gets_workers(mc: &mut Mutator) {
    let scanned_by_others = |mc: &Mutator| mc.stats().objects_scanned_by_worker.iter().skip(1).sum::<u64>();
    let before = scanned_by_others(mc);
    eventually("a worker scanned an object", || {
        collect_a_tree(mc, 14);
        scanned_by_others(mc) > before
    });
}

#[test]
#[cfg_attr(under_qemu, ignore = "qemu 7.2 fails an assertion of its own in the forked child")]
fn a_child_and_a_grandchild_get_workers_of_their_own() {
    fn check(mc: &mut Mutator, descendants: u32) {
        let inherited = mc.root(Node::tree(mc, 16));
        assert_gets_workers(mc);
        mc.outside(|| exact_heap(PARALLEL).enter(assert_gets_workers));
        if descendants > 0 {
            assert!(succeeds_in_fork(|| {
                check(mc, descendants - 1);
                assert_eq!(Node::sum(inherited.get(mc)), (1 << 17) - 1);
            }));
            assert_gets_workers(mc);
        }
    }

    in_child("", || exact_heap("workers=4").enter(|mc| check(mc, 2))).assert_success();
}

#[test]
#[cfg_attr(under_qemu, ignore = "qemu 7.2 fails an assertion of its own in the forked child")]
fn a_child_collects_though_other_threads_kept_the_pool_and_the_workers_busy() {
    let test = || {
        let is_over = &AtomicBool::new(false);
        let all_succeeded = thread::scope(|scope| {
            // A short-lived heap spends much of its time taking blocks from the pool and giving them back.
            for options in ["workers=1", "workers=1", PARALLEL] {
                scope.spawn(move || {
                    while !is_over.load(Relaxed) {
                        exact_heap(options).enter(|mc| collect_a_tree(mc, 4));
                    }
                });
            }
            let collect = |mc: &mut Mutator| {
                collect_a_tree(mc, 8);
                assert_eq!(mc.stats().parallel_collections, 1);
            };
            let all_succeeded = (0..100).all(|_| succeeds_in_fork(|| exact_heap(PARALLEL).enter(collect)));
            is_over.store(true, Relaxed);
            all_succeeded
        });
        assert!(all_succeeded, "a child failed or hung");
    };
    in_child("", test).assert_success();
}
