//! Collecting the old generation in slices. `stress=incremental` makes each slice a fixed, tiny
//! amount of work. Only in `pacing` does the collector read the clock, and what is asserted there must
//! hold on a machine of any usual speed.

#![deny(unsafe_code)]

mod far_pointers;
mod growth;
mod interruptions;
mod marking;
mod pacing;
mod references;
mod roots;
mod weak;
mod weak_tables;

use tenure::Mutator;
use tenure_tests::exact_heap;

fn in_tiny_slices(test: impl Fn(&mut Mutator)) {
    for options in ["workers=1", "workers=3, force-parallel"] {
        exact_heap(&format!("stress=incremental, verify, {options}")).enter(&test);
    }
}

/// Runs slices until `count` markings have ended, and `between` before each.
fn run_markings(mc: &mut Mutator, count: u64, mut between: impl FnMut(&mut Mutator)) {
    let before = mc.stats();
    while mc.stats().major_collections < before.major_collections + count {
        between(mc);
        mc.safepoint();
        assert!(mc.stats().slices < before.slices + 100_000, "the markings do not end");
    }
    assert!(mc.stats().slices > before.slices + count, "the markings were not split");
}
