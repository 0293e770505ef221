//! Running one test with each way to collect, and each choice of requests to refuse.

use crate::allocator::{self, refusing};
use std::time::Duration;
use tenure::{Admits, Mode, Mutator};
use tenure_tests::{Node, exact_heap, in_child};

pub const SERIAL_AND_PARALLEL: [&str; 2] = ["workers=1", "workers=3, force-parallel"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Minor,
    Major,
    /// Moves every object.
    Compaction,
    /// The tiniest slices, with a collection set of every block.
    Slices,
    /// Slices of `max-pause`, in idle time.
    Idle,
}

impl Way {
    pub const ALL: [Self; 5] = [Self::Minor, Self::Major, Self::Compaction, Self::Slices, Self::Idle];

    pub fn options(self) -> &'static str {
        match self {
            Self::Minor | Self::Major => "",
            Self::Compaction => "stress=compact",
            Self::Slices => "stress=incremental",
            Self::Idle => "max-pause=200us",
        }
    }

    /// One pause, or the few that make one call. It does not allocate.
    pub fn step<M: Mode>(self, mc: &mut Mutator<M>) {
        match self {
            Self::Minor => mc.collect_minor(),
            Self::Major => mc.collect(),
            Self::Compaction | Self::Slices => mc.safepoint(),
            Self::Idle => {
                // The growth makes a cycle due, and counts as young until a minor collection has run.
                mc.report_growth(1 << 20);
                mc.collect_minor();
                mc.collect_for(Duration::from_millis(1));
            }
        }
    }

    /// Takes steps while the allocator refuses, and calls `between` before each. It takes enough to
    /// age and then promote, or for slices to find all that is dead and to empty a collection set.
    pub fn collect_with<M: Mode>(self, mc: &mut Mutator<M>, mut between: impl FnMut(&Mutator<M>)) {
        let mut step = |mc: &mut Mutator<M>| {
            between(mc);
            refusing(|| self.step(mc));
        };
        if !matches!(self, Self::Slices | Self::Idle) {
            return (0..2).for_each(|_| step(mc));
        }
        let goal = mc.stats().major_collections + 3;
        let has_finished = (0..100_000).any(|_| {
            (0..4).for_each(|_| step(mc));
            mc.stats().major_collections >= goal
        });
        assert!(has_finished, "the slices make no progress");
    }

    pub fn collect<M: Mode>(self, mc: &mut Mutator<M>) {
        self.collect_with(mc, |_| {});
    }
}

/// Runs `test` with every request from the n-th on refused, and with only the n-th, until it makes
/// no n-th request. Past the first few, n grows by a share of itself.
pub fn each_refusal(name: &str, test: impl Fn()) {
    for count in [usize::MAX, 1] {
        let mut first = 0usize;
        loop {
            let refused = first..first.saturating_add(count);
            // The last such line tells which run ended the process.
            eprintln!("{name}: refusing {refused:?}");
            allocator::plan(refused);
            test();
            if allocator::refusals() == 0 {
                break;
            }
            first += 1 + first / 8 * (first / 8).min(6);
        }
        assert!(first > 0, "{name} asked for no memory");
    }
}

/// Runs `test` in a new heap for each way to collect, alone and in parallel, and for [`each_refusal`].
pub fn sweep(test: impl Fn(&mut Mutator, Way)) {
    in_own_process(|| {
        for (way, workers) in Way::ALL.into_iter().flat_map(|way| SERIAL_AND_PARALLEL.map(|workers| (way, workers))) {
            let options = format!("{workers}, {}", way.options());
            each_refusal(&format!("{way:?}, {workers}"), || exact_heap(&options).enter(|mc| test(mc, way)));
        }
    });
}

pub fn in_own_process(test: impl FnOnce()) {
    let run = in_child("", test);
    let lines: Vec<_> = run.stderr.lines().collect();
    let last_run = lines.iter().rposition(|line| line.contains(": refusing ")).unwrap_or(0);
    assert!(run.status.success(), "{}:\n{}", run.status, lines[last_run..].join("\n"));
}

/// Fills the room of `nodes` freed nodes, young and then old, so that a pointer to one shows.
pub fn overwrite_free_room<M: for<'gc> Admits<Node<'gc>>>(mc: &mut Mutator<M>, nodes: usize) {
    let junk = (0..nodes).fold(None, |rest, _| Some(Node::branch(mc, u64::MAX, rest, None)));
    let _junk = tenure::Root::<Option<tenure::Gc<Node>>>::new(mc, junk);
    mc.collect_minor();
    mc.collect_minor();
}
