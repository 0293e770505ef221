//! A stack that is too small to recurse through a chain.

use tenure::Mutator;
use tenure_tests::{exact_heap, with_stack};

pub const SMALL_STACK: usize = 64 << 10;
pub const LENGTH: u64 = 5_000;

pub fn on_a_small_stack(test: fn(&mut Mutator)) {
    for options in ["verify, workers=1", "workers=4, force-parallel"] {
        with_stack(SMALL_STACK, move || exact_heap(options).enter(test));
    }
}
