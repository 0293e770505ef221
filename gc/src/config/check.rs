//! Refusing settings that no heap can have, however they were given.

use super::{
    Config, Setting,
    tunables::{MAX_WORKERS, MIN_MAX_HEAP_BYTES, MIN_PAUSE},
};
use std::{error::Error, fmt};

/// Where an option came from, if not from the environment.
pub(super) const PROGRAM: &str = "heap options";

/// An option that takes only some of its type's values.
pub(super) struct Bounded {
    pub(super) name: &'static str,
    pub(super) values: &'static str,
}

pub(super) const NURSERY: Bounded = Bounded { name: "nursery", values: "a size above zero, such as `4M`, or `auto`" };
pub(super) const MAX_HEAP: Bounded = Bounded { name: "max-heap", values: "a size of at least `1M`, or `none`" };
pub(super) const GROWTH_FACTOR: Bounded = Bounded { name: "growth-factor", values: "a number above 1, such as `1.5`" };
pub(super) const MAX_PAUSE: Bounded =
    Bounded { name: "max-pause", values: "a time of at least `50us`, such as `2ms`, or `none`" };
pub(super) const WORKERS: Bounded = Bounded { name: "workers", values: "a number from 1 to 256, or `auto`" };

impl Bounded {
    #[inline(never)]
    fn refuse(&self, value: fmt::Arguments<'_>) -> ConfigError {
        ConfigError::bad_value(self.name, self.values, Some(&fmt::format(value)))
    }
}

pub(super) fn is_growth_factor(factor: f64) -> bool {
    factor.is_finite() && factor > 1.0
}

/// Refuses a setting that no heap can have.
pub(super) fn check(setting: &Setting) -> Result<(), ConfigError> {
    match *setting {
        Setting::NurserySize(Some(0)) => Err(NURSERY.refuse(format_args!("0"))),
        Setting::Workers(Some(count)) if !(1..=MAX_WORKERS).contains(&count) => {
            Err(WORKERS.refuse(format_args!("{count}")))
        }
        Setting::MaxHeap(Some(bytes)) if bytes < MIN_MAX_HEAP_BYTES => Err(MAX_HEAP.refuse(format_args!("{bytes}"))),
        Setting::GrowthFactor(Some(factor)) if !is_growth_factor(factor) => {
            // Formatting a float would add 20 KiB to every program.
            Err(ConfigError::new(format_args!("`{}` takes {}", GROWTH_FACTOR.name, GROWTH_FACTOR.values)))
        }
        Setting::MaxPause(Some(time)) if time < MIN_PAUSE => Err(MAX_PAUSE.refuse(format_args!("{time:?}"))),
        _ => Ok(()),
    }
}

/// Refuses sizes that contradict the limit.
pub(super) fn check_sizes(config: &Config) -> Result<(), ConfigError> {
    for (name, size) in [("nursery", config.nursery_size), ("suggested-heap", config.suggested_heap)] {
        if let Some((size, limit)) = size.zip(config.max_heap).filter(|(size, limit)| size > limit) {
            return Err(ConfigError::new(format_args!("`{name}` cannot be {size} bytes: `max-heap` is only {limit}")));
        }
    }
    Ok(())
}

/// An option is unknown, or its value is impossible. The message names it and the valid ones.
///
/// ```
/// # use tenure::*;
/// let error: ConfigError = Heap::builder().workers(0).build().unwrap_err();
/// assert!(error.to_string().contains("`workers` cannot be `0`"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub(super) problem: String,
    source: &'static str,
}

impl ConfigError {
    #[inline(never)]
    pub(super) fn new(problem: fmt::Arguments<'_>) -> Self {
        Self { problem: fmt::format(problem), source: PROGRAM }
    }

    #[inline(never)]
    pub(super) fn bad_value(name: &str, values: &str, value: Option<&str>) -> Self {
        match value.unwrap_or_default() {
            "" => Self::new(format_args!("`{name}` lacks a value after `=`: it takes {values}")),
            value => Self::new(format_args!("`{name}` cannot be `{value}`: it takes {values}")),
        }
    }

    pub(super) fn found_in(self, source: &'static str) -> Self {
        Self { source, ..self }
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bad {}: {}", self.source, self.problem)?;
        #[cfg(feature = "options")]
        write!(f, " (the options are {})", fmt::from_fn(super::options::write_names))?;
        Ok(())
    }
}

impl Error for ConfigError {}
