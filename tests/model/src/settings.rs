//! The heaps that a program can run in.

use arbitrary::{Arbitrary, Unstructured};

/// A heap takes one option from each row. Repeats make an option likelier.
const CHOICES: &[&[&str]] = &[
    &["", "nursery=32K", "nursery=32K", "nursery=128K"],
    &["workers=1", "workers=1", "workers=1", "workers=2", "workers=2,force-parallel", "workers=4,force-parallel"],
    &["compaction=auto", "compaction=always", "compaction=never"],
    &["", "", "", "stress=minor", "stress=major", "stress=compact", INCREMENTAL, INCREMENTAL, INCREMENTAL],
    &["", "", "max-pause=50us", "max-pause=1ms"],
    &["", "", "", "", "", "", "max-heap=1M", "max-heap=3M"],
];

const INCREMENTAL: &str = "stress=incremental";

#[derive(Arbitrary, Clone, Debug)]
pub struct Settings {
    /// The verifier aborts on what it finds, and changes how the heap allocates.
    pub verifies: bool,
    pub(crate) mode: ModeName,
    /// Whether the steps that collect the whole heap are skipped. Each would cut an incremental cycle short.
    pub(crate) skips_full_collections: bool,
    #[arbitrary(with = one_of_each_row)]
    options: Vec<&'static str>,
    /// Chooses the pauses in which the global allocator refuses. The verifier needs memory, so with it there are none.
    pub(crate) refusal_seed: Option<u16>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum ModeName {
    Local,
    Sendable,
    Shared,
}

fn one_of_each_row(bytes: &mut Unstructured) -> arbitrary::Result<Vec<&'static str>> {
    CHOICES.iter().map(|row| bytes.choose(row).copied()).collect()
}

impl Settings {
    pub(crate) fn options(&self) -> String {
        format!("{},verify={}", self.options.join(","), self.verifies)
    }

    pub(crate) fn has_limit(&self) -> bool {
        self.options.iter().any(|option| option.starts_with("max-heap"))
    }

    pub(crate) fn slices_at_every_safepoint(&self) -> bool {
        self.options.contains(&INCREMENTAL)
    }
}
