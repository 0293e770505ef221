//! When slices happen, and when they give way to one long pause.

use std::{collections::VecDeque, time::Duration};
use tenure::{CollectionCause, CollectionKind, Gc, GcCell, Mutator, Root, Stats};
use tenure_tests::{NODE_BYTES, Node, Rng, exact_heap};

const MIB: usize = 1 << 20;

type Table = Root<Gc<'static, [GcCell<Option<Gc<'static, Node<'static>>>>]>>;

/// Keeps about 8 MiB alive in short lists, and replaces `steps` of them.
fn churn(mc: &mut Mutator, steps: usize, mut after_each: impl FnMut(&mut Mutator, usize)) -> Table {
    let (table, mut rng) = (mc.root(mc.alloc_slice((0..8192).map(|_| GcCell::new(None::<Gc<Node>>)))), Rng::new(1));
    for step in 0..steps {
        table.get(mc)[rng.below(8192)].set(Some(Node::list(mc, 32)));
        after_each(mc, step);
    }
    assert!(table.get(mc).iter().filter_map(GcCell::get).all(|list| Node::values(list).eq(0..32)));
    table
}

fn long_pauses(stats: &Stats) -> u64 {
    [CollectionCause::OldGrowth, CollectionCause::Outrun, CollectionCause::Limit]
        .map(|cause| stats.count(CollectionKind::Major, cause))
        .iter()
        .sum()
}

#[test]
fn slices_keep_up_with_steady_promotion() {
    // The longer pauses allow a nursery that is bigger than the old generation's growth.
    for pause in ["5ms", "50ms", "1h"] {
        exact_heap(&format!("max-pause={pause}")).enter(|mc| {
            churn(mc, 200_000, |mc, _| mc.safepoint());
            let stats = mc.stats();
            assert!(stats.major_collections >= 5 && stats.mapped_bytes < 48 * MIB, "{pause}: {stats}");
            assert_eq!((long_pauses(&stats), stats.compactions), (0, 0), "{pause}: {stats}");
        });
    }
}

/// Runs `step` with a safepoint after each, in pauses so long that the clock has no say.
fn assert_is_never_outrun<S>(steps: usize, start: impl Fn(&Mutator) -> S, step: impl Fn(&Mutator, &mut S)) {
    // The second nursery is bigger than the first growth.
    for options in ["max-pause=1h", "max-pause=1h, nursery=16M"] {
        exact_heap(options).enter(|mc| {
            let mut state = start(mc);
            for _ in 0..steps {
                step(mc, &mut state);
                mc.safepoint();
            }
            assert!(mc.stats().major_collections >= 2 && long_pauses(&mc.stats()) == 0, "{}", mc.stats());
        });
    }
}

#[test]
fn slices_keep_up_with_what_ages_before_it_is_promoted() {
    assert_is_never_outrun(
        80 * MIB / NODE_BYTES,
        |mc| mc.root(Node::leaf(mc, 0)),
        |mc, list| list.set(mc, Node::branch(mc, 0, Some(list.get(mc)), None)),
    );
}

fn keep_latest<T>(kept: &mut VecDeque<T>, value: T) {
    kept.push_front(value);
    kept.truncate(400);
}

#[test]
fn slices_keep_up_with_memory_outside_the_heap() {
    const BYTES: usize = 64 << 10;
    assert_is_never_outrun(
        10_000,
        |_| VecDeque::new(),
        |mc, kept| keep_latest(kept, mc.handle(mc.alloc(Vec::<u8>::with_capacity(BYTES)))),
    );
    assert_is_never_outrun(
        10_000,
        |_| VecDeque::new(),
        |mc, kept| keep_latest(kept, mc.handle(mc.alloc(mc.report_external(BYTES)))),
    );
    assert_is_never_outrun(10_000, |_| (), |mc, ()| mc.report_growth(BYTES));
}

#[test]
fn a_program_that_outruns_the_slices_gets_one_pause_and_is_told() {
    exact_heap("max-pause=50us").enter(|mc| {
        churn(mc, 100_000, |mc, step| {
            if step % 4000 == 0 {
                mc.safepoint()
            }
        });
        let stats = mc.stats();
        assert!(
            stats.count(CollectionKind::Major, CollectionCause::Outrun) > 0 && stats.mapped_bytes < 64 * MIB,
            "{stats}"
        );
    });
}

#[test]
fn the_limit_comes_before_the_pause() {
    exact_heap("max-pause=50us, max-heap=12M").enter(|mc| {
        churn(mc, 60_000, |mc, step| {
            if step % 300 == 0 {
                mc.safepoint()
            }
        });
        assert!(mc.stats().count(CollectionKind::Major, CollectionCause::Limit) > 0);
    });
}

#[test]
fn idle_time_does_the_work_of_the_safepoints() {
    exact_heap("nursery=4M").enter(|mc| {
        churn(mc, 60_000, |mc, step| {
            mc.safepoint();
            while step % 500 == 0 && mc.collect_for(Duration::from_millis(200)) {}
        });
        let stats = mc.stats();
        assert!(
            stats.major_collections >= 3 && stats.slices == stats.count(CollectionKind::Slice, CollectionCause::Idle),
            "{stats}"
        );
        assert_eq!(long_pauses(&stats) + stats.count(CollectionKind::Minor, CollectionCause::Allocation), 0);
        assert!(!mc.collect_for(Duration::ZERO) && mc.stats().slices == stats.slices);
    });
}

#[test]
fn a_cycle_that_idle_time_started_is_finished_without_it() {
    exact_heap("nursery=1M").enter(|mc| {
        churn(mc, 60_000, |mc, step| {
            mc.safepoint();
            if mc.stats().slices == 0 && step % 500 == 0 {
                mc.collect_for(Duration::from_millis(200));
            }
        });
        assert!(mc.stats().slices == 1 && mc.stats().major_collections >= 2, "{}", mc.stats());
    });
}

#[test]
fn a_sparse_heap_is_compacted_in_slices() {
    exact_heap("max-pause=5ms").enter(|mc| {
        let mut lists = mc.root(Vec::<Gc<Node>>::new());
        for _ in 0..48 * 1024 {
            lists.get_mut(mc).push(Node::list(mc, 32));
        }
        mc.collect();
        *lists.get_mut(mc) = lists.get_ref(mc).iter().copied().step_by(16).collect();
        let before = mc.stats();
        let slot = mc.root(mc.alloc(GcCell::new(None::<Gc<Node>>)));
        while mc.stats().used_bytes > 16 * MIB {
            slot.get(mc).set(Some(Node::list(mc, 1000)));
            mc.safepoint();
            assert!(mc.stats().bytes_allocated < 40 << 30, "{}", mc.stats());
        }
        assert_eq!((long_pauses(&mc.stats()), mc.stats().compactions), (long_pauses(&before), before.compactions));
        assert!(lists.get_ref(mc).iter().all(|&list| Node::values(list).eq(0..32)));
    });
}

#[test]
fn idle_work_runs_out_however_full_the_heap_is() {
    exact_heap("max-pause=50ms, max-heap=8M").enter(|mc| {
        let mut kept = mc.root(Vec::<Gc<[u8; 8000]>>::new());
        while let Ok(chunk) = mc.try_alloc([0; 8000]) {
            kept.get_mut(mc).push(chunk);
            mc.safepoint();
            assert!((0..200).any(|_| !mc.collect_for(Duration::from_secs(1))), "{}", mc.stats());
        }
    });
}
