//! Entering a heap from inside one.

#![forbid(unsafe_code)]

#[cfg(not(target_family = "wasm"))]
mod coroutines;
mod destructors;
mod other_heap;
mod overlapping;
mod same_heap;
#[cfg(not(target_family = "wasm"))]
mod shared;
mod strays;

use tenure::{Leaf, Stats};

/// An object that runs `destructor`.
fn on_drop<F: FnMut() + 'static>(destructor: F) -> Leaf<OnDrop<F>> {
    Leaf(OnDrop(destructor))
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

fn pauses(stats: Stats) -> u64 {
    stats.minor_collections + stats.major_collections + stats.compactions + stats.slices
}
