//! The system refuses to start each worker in turn.

use super::{EVER, fork::in_fork, taps::THREADS};
use crate::ledger::Ledger;
use std::ops::Range;
use tenure::Mutator;
use tenure_tests::{Node, exact_heap, in_child};

const HELPERS: usize = 3;

fn started() -> usize {
    THREADS.requests() - THREADS.refusals()
}

fn collect_every_way(mc: &mut Mutator) {
    let ledger = Ledger::new();
    // With `stress=compact`, a safepoint moves every object.
    for collect in [Mutator::collect_minor, Mutator::collect, Mutator::safepoint] {
        let tree = mc.root(Node::tree(mc, 10));
        mc.alloc(ledger.token());
        let before = mc.stats().parallel_collections;
        collect(mc);
        assert_eq!(mc.stats().parallel_collections > before, started() > 0);
        assert_eq!((Node::sum(tree.get(mc)), ledger.alive()), (2047, 0));
    }
}

fn run(refused: Range<usize>) {
    THREADS.refuse(refused.clone());
    exact_heap(&format!("verify, force-parallel, stress=compact, workers={}", HELPERS + 1)).enter(|mc| {
        collect_every_way(mc);
        assert!(THREADS.refusals() > 0);
        assert_eq!(started(), if refused.end == EVER { refused.start } else { HELPERS });
        THREADS.grant_all();
        collect_every_way(mc);
        assert_eq!(started(), HELPERS);
    });
}

#[test]
fn collections_finish_without_them_and_start_them_later() {
    let sweep = || {
        for refused in (0..HELPERS).flat_map(|first| [first..first + 1, first..EVER]) {
            let test = || {
                run(refused.clone());
                String::new()
            };
            assert!(in_fork(test).is_some(), "it failed with the requests {refused:?} refused");
        }
    };
    in_child("", sweep).assert_success();
}
