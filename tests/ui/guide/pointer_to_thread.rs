// A pointer is sent to another thread. The book shows this error.
#![allow(unused)]
use tenure::{Mutator, Shared};

// ANCHOR: mistake
fn sum(mc: &Mutator<Shared>) {
    let numbers = mc.alloc_slice([1u64, 2, 3]);
    std::thread::scope(|scope| {
        scope.spawn(move || numbers.iter().sum::<u64>());
    });
}
// ANCHOR_END: mistake

fn main() {}
