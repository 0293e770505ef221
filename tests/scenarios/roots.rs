//! What a table of roots takes from the global allocator, which no counter of the heap's shows.

use crate::malloc;
use std::time::Duration;
use tenure::Mutator;
use tenure_tests::{Node, exact_heap};

#[test]
fn a_root_that_comes_and_goes_grows_the_table_once_at_most() {
    exact_heap("").enter(|mc| {
        // Enough for the small pages, and then several of the biggest.
        let (mut kept, mut growths) = (Vec::with_capacity(5000), 0);
        for size in 0..5000 {
            let start = malloc::calls();
            drop(mc.root(size));
            let grown = malloc::calls();
            growths += usize::from(grown > start);
            for _ in 0..10 {
                drop(mc.root(size));
                // Outside the heap, a root goes back to its table under the lock.
                let root = mc.root(size);
                mc.outside(|| drop(root));
            }
            assert_eq!(malloc::calls(), grown, "with {size} roots");
            kept.push(mc.root(size));
        }
        assert!(growths > 5, "the table grew only {growths} times");
    });
}

/// Drops many roots, and then grows the old generation and calls `step` until a major collection
/// has ended. Returns how many slices there were.
fn assert_a_burst_is_freed(options: &str, step: fn(&mut Mutator)) -> u64 {
    // With one worker, this thread does all the allocating and freeing.
    exact_heap(&format!("workers=1, {options}")).enter(|mc| {
        let start = malloc::bytes();
        drop(Vec::from_iter((0..300_000).map(|value| mc.root(value))));
        let burst = malloc::bytes() - start;
        assert!(burst > 4 << 20, "the table took only {burst} bytes");

        let mut kept = mc.root(Node::leaf(mc, 0));
        while mc.stats().major_collections == 0 {
            assert!(mc.stats().bytes_allocated < 1 << 30, "no major collection ended: {}", mc.stats());
            *kept.get_mut(mc) = Node::branch(mc, 0, Some(kept.get(mc)), Some(Node::list(mc, 1000)));
            step(mc);
        }
        let left = malloc::bytes() - start;
        assert!(left < burst / 10, "{left} of {burst} bytes are left");
        mc.stats().slices
    })
}

#[test]
fn a_burst_of_roots_is_freed_by_a_collection_in_one_pause() {
    assert_eq!(assert_a_burst_is_freed("", Mutator::safepoint), 0);
}

#[test]
fn a_burst_of_roots_is_freed_under_max_pause() {
    assert!(assert_a_burst_is_freed("max-pause=1ms", Mutator::safepoint) > 0);
}

#[test]
fn a_burst_of_roots_is_freed_in_idle_time() {
    // The time is so long that a slice always fits, however slow the machine is.
    assert!(assert_a_burst_is_freed("", |mc| _ = mc.collect_for(Duration::from_secs(3600))) > 0);
}

/// Runs slices until two markings have ended. Returns what all gave back or took, and the most that one did.
fn changes_by_slices(mc: &mut Mutator) -> (usize, usize) {
    let (goal, mut total, mut most) = (mc.stats().major_collections + 2, 0, 0);
    while mc.stats().major_collections < goal {
        let before = malloc::bytes();
        mc.safepoint();
        let change = malloc::bytes().abs_diff(before);
        (total, most) = (total + change, most.max(change));
    }
    (total, most)
}

#[test]
fn no_slice_frees_all_of_a_burst_of_roots() {
    exact_heap("workers=1, stress=incremental").enter(|mc| {
        drop(Vec::from_iter((0..30_000).map(|value| mc.root(value))));
        let (total, most) = changes_by_slices(mc);
        assert!(total > 1 << 19 && most < total / 10, "one slice freed {most} of {total} bytes");
    });
}
