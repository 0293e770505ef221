//! A heap's settings, and where they come from.

mod bytes;
mod check;
#[cfg(feature = "options")]
mod options;
pub(crate) mod tunables;
#[cfg(feature = "options")]
mod values;

pub(crate) use bytes::Bytes;
pub use check::ConfigError;

use crate::platform::clock::HAS_CLOCK;
use std::time::Duration;

/// The variable that holds options for every heap of the process.
const ENVIRONMENT_VARIABLE: &str = "TENURE_OPTIONS";

/// How a heap under [stress](crate::HeapBuilder::stress) collects at every safepoint.
///
/// ```
/// # use tenure::*;
/// Heap::builder().stress(Stress::Minor).build()?.enter(|mc| assert!(mc.wants_safepoint()));
/// # Ok::<(), ConfigError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stress {
    /// A minor collection.
    Minor,
    /// A major collection. Half of the time, the heap then makes new objects old at once.
    Major,
    /// A major collection that moves every object that can move. It finds stale pointers.
    Compact,
    /// Mostly a tiny slice of a major collection. It finds writes that missed the barrier.
    Incremental,
}

/// When the old generation is compacted, apart from by [`Mutator::compact`](crate::Mutator::compact).
///
/// ```
/// # use tenure::*;
/// Heap::builder().ignore_env().compaction(Compaction::Never).build()?.enter(|mc| {
///     mc.collect();
///     assert_eq!(mc.stats().compactions, 0);
///     mc.compact();
///     assert_eq!(mc.stats().compactions, 1);
/// });
/// # Ok::<(), ConfigError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compaction {
    /// Never. Holes are still reused, but a few objects can keep many blocks.
    Never,
    /// When the holes are more than the heap is about to need, and near its limit.
    #[default]
    Auto,
    /// After every major collection.
    Always,
}

/// The settings in force. `None` leaves the choice to the collector.
#[derive(Clone, Debug, Default)]
pub(crate) struct Config {
    pub(crate) nursery_size: Option<usize>,
    pub(crate) max_heap: Option<usize>,
    pub(crate) suggested_heap: Option<usize>,
    pub(crate) growth_factor: Option<f64>,
    pub(crate) compaction: Compaction,
    pub(crate) max_pause: Option<Duration>,
    pub(crate) workers: Option<usize>,
    pub(crate) stress: Option<Stress>,
    pub(crate) force_parallel: bool,
    pub(crate) verify: bool,
    pub(crate) log: bool,
    repeatable: bool,
    stall_warning: Option<Duration>,
    is_stall_warning_off: bool,
}

/// One option with its value. `None` takes back an earlier one.
#[derive(Clone, Debug)]
pub(crate) enum Setting {
    NurserySize(Option<usize>),
    MaxHeap(Option<usize>),
    SuggestedHeap(Option<usize>),
    GrowthFactor(Option<f64>),
    Compaction(Compaction),
    MaxPause(Option<Duration>),
    Workers(Option<usize>),
    Stress(Option<Stress>),
    #[cfg(feature = "options")]
    ForceParallel(bool),
    Verify(bool),
    Log(bool),
    Repeatable(bool),
    StallWarning(Option<Duration>),
    #[cfg(feature = "options")]
    NoStallWarning,
    /// Any number of options, as people type them.
    #[cfg(feature = "options")]
    Text(String),
}

impl Config {
    /// Applies the environment's options, if that is wanted and possible, and then the program's.
    pub(crate) fn new(settings: &[Setting], _reads_environment: bool) -> Result<Self, ConfigError> {
        let mut config = Self::default();
        #[cfg(feature = "options")]
        if _reads_environment && let Some(text) = std::env::var_os(ENVIRONMENT_VARIABLE) {
            let setting = Setting::Text(text.to_string_lossy().into_owned());
            config.apply(&setting).map_err(|error| error.found_in(ENVIRONMENT_VARIABLE))?;
        }
        let mut own = Self::default();
        for setting in settings {
            own.apply(setting)?;
            config.apply(setting)?;
        }
        // A size from the environment is for every heap, so a heap with a limit of its own just gets less.
        let (to_check, source) =
            if own.max_heap.is_some() { (&own, check::PROGRAM) } else { (&config, ENVIRONMENT_VARIABLE) };
        check::check_sizes(to_check).map_err(|error| error.found_in(source))?;
        Ok(config)
    }

    fn apply(&mut self, setting: &Setting) -> Result<(), ConfigError> {
        check::check(setting)?;
        match *setting {
            Setting::NurserySize(bytes) => self.nursery_size = bytes,
            Setting::MaxHeap(bytes) => self.max_heap = bytes,
            Setting::SuggestedHeap(bytes) => self.suggested_heap = bytes,
            Setting::GrowthFactor(factor) => self.growth_factor = factor,
            Setting::Compaction(compaction) => self.compaction = compaction,
            Setting::MaxPause(time) => self.max_pause = time,
            Setting::Workers(count) => self.workers = count,
            Setting::Stress(stress) => self.stress = stress,
            #[cfg(feature = "options")]
            Setting::ForceParallel(is_on) => self.force_parallel = is_on,
            Setting::Verify(is_on) => self.verify = is_on,
            Setting::Log(is_on) => self.log = is_on,
            Setting::Repeatable(is_on) => self.repeatable = is_on,
            Setting::StallWarning(time) => (self.stall_warning, self.is_stall_warning_off) = (time, false),
            #[cfg(feature = "options")]
            Setting::NoStallWarning => self.is_stall_warning_off = true,
            #[cfg(feature = "options")]
            Setting::Text(ref text) => options::parse(text, |setting| self.apply(setting))?,
        }
        Ok(())
    }

    /// Whether the rules that start collections by the clock, or by the state of the process, are off.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.repeatable
    }

    /// How long a collection waits for a thread before it names it, if it ever does.
    pub(crate) fn stall_warning(&self) -> Option<Duration> {
        (HAS_CLOCK && !self.is_stall_warning_off).then(|| self.stall_warning.unwrap_or(tunables::STALL_WARNING))
    }

    /// How many slots a weak table may have before it splits, and into how many shards.
    pub(crate) fn sharding(&self) -> (usize, usize) {
        match (self.stress, self.max_pause) {
            (Some(Stress::Incremental), _) => tunables::STRESS_SHARDING,
            (_, Some(_)) => (tunables::MAX_UNSHARDED_SLOTS, tunables::WEAK_TABLE_SHARDS),
            (_, None) => (usize::MAX, 1),
        }
    }
}
