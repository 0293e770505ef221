//! What a program builds in one go lies at rising addresses, which is how a processor fetches ahead.

#![forbid(unsafe_code)]

use std::ptr;
use tenure::{Gc, Mutator};
use tenure_tests::{exact_heap, in_child};

type Row = [u64; 255];

/// Builds 16 MiB, and returns how many of its steps from one block to the next go down, in percent.
fn percent_downwards(mc: &mut Mutator) -> usize {
    let mut rows = mc.root(Vec::<Gc<Row>>::new());
    for _ in 0..8192 {
        rows.get_mut(mc).push(mc.alloc([0; _]));
        mc.safepoint();
    }
    let blocks: Vec<usize> = rows.get_ref(mc).iter().map(|row| ptr::from_ref::<Row>(row).addr() >> 15).collect();
    let count = |is_counted: fn(&usize, &usize) -> bool| {
        blocks.windows(2).filter(|step| is_counted(&step[0], &step[1])).count()
    };
    100 * count(usize::gt) / count(usize::ne)
}

#[test]
fn blocks_stay_in_order_however_often_they_are_reused() {
    // Other tests' heaps would take blocks in between.
    in_child("", || {
        for options in ["", "max-pause=1h", "max-pause=1h, nursery=512K"] {
            exact_heap(&format!("workers=1, {options}")).enter(|mc| {
                let rounds = [(); 12].map(|()| percent_downwards(mc));
                assert!(rounds.iter().all(|&percent| percent < 25), "{options}: {rounds:?}");
            });
        }
    })
    .assert_success();
}
