//! The end of a parallel pass. A unit of work here is a number, and doing it makes two smaller ones.

use crate::{check, primitives::Mutex, termination::Termination};
use loom::thread;
use std::sync::Arc;

struct Pass {
    termination: Termination,
    deques: Vec<Mutex<Vec<u32>>>,
    done: Mutex<u32>,
}

impl Pass {
    /// The shape of a worker's loop. `quits` makes a leader leave early, with its work, if it can.
    fn take_part(&self, me: usize, mut own: Option<u32>, quits: bool) -> Option<u32> {
        loop {
            while let Some(size) = own {
                if quits && self.deques[me].lock().is_empty() && self.termination.end_if_alone() {
                    return own;
                }
                *self.done.lock() += 1;
                own = size.checked_sub(1);
                if let Some(half) = own {
                    self.deques[me].lock().push(half);
                    self.termination.offer();
                }
            }
            let popped = self.deques[me].lock().pop();
            own = Some(popped.or_else(|| self.termination.find_work(|| self.steal(me)))?);
        }
    }

    fn steal(&self, me: usize) -> Option<u32> {
        self.deques.iter().enumerate().filter(|&(index, _)| index != me).find_map(|(_, deque)| deque.lock().pop())
    }
}

fn run(preemptions: usize, helpers: usize, size: u32, quits: bool) {
    check(preemptions, move || {
        let deques = (0..=helpers).map(|_| Mutex::new(Vec::new())).collect();
        // A heap uses one for all its passes, so this one has seen a pass end.
        let mut termination = Termination::new();
        assert!(termination.end_if_alone() && !termination.join());
        termination.restart();
        let pass = Arc::new(Pass { termination, deques, done: Mutex::new(0) });
        let help = |(me, pass): (usize, Arc<Pass>)| {
            thread::spawn(move || pass.termination.join().then(|| pass.take_part(me, None, false)))
        };
        let helpers: Vec<_> = (1..=helpers).map(|me| (me, Arc::clone(&pass))).map(help).collect();
        let kept = pass.take_part(0, Some(size), quits);
        // Nobody may still be working when the leader hears that the pass is over.
        let units = |size: u32| (2 << size) - 1;
        assert_eq!(*pass.done.lock() + kept.map_or(0, units), units(size));
        helpers.into_iter().for_each(|helper| _ = helper.join().unwrap());
    });
}

#[test]
fn the_pass_ends_only_when_all_work_is_done() {
    run(4, 1, 2, false);
    run(2, 2, 1, false);
}

#[test]
fn a_leader_leaves_early_only_with_all_that_is_left() {
    run(4, 1, 2, true);
}

#[test]
fn the_leader_finishes_if_no_helper_comes() {
    run(1, 0, 3, false);
}
