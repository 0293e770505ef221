//! Options as text, such as `nursery=4M, workers=2, verify`.

use super::{
    Compaction, Config, Setting, Stress,
    tunables::{MAX_WORKERS, MIN_BARE_NURSERY_BYTES, MIN_MAX_HEAP_BYTES, MIN_PAUSE},
    values::{comma_slip, minutes_slip, or_auto, or_none, size, size_slip, switch, time, time_slip},
};
use std::{error::Error, fmt};

/// One option's name, the values that it takes, and how to read one.
struct Syntax {
    name: &'static str,
    /// The builder's name for it, where that differs.
    alias: Option<&'static str>,
    values: &'static str,
    /// The value that `default` stands for.
    default: &'static str,
    /// Advice on a value that is surely a slip. It is refused even if it could be read.
    slip: fn(&str) -> Option<String>,
    read: fn(Option<&str>) -> Option<Setting>,
}

/// Where an option came from, if not from the environment.
pub(super) const PROGRAM: &str = "heap options";

const NURSERY: Syntax = Syntax {
    name: "nursery",
    alias: Some("nursery-size"),
    values: "a size above zero, such as `4M`, or `auto`",
    default: "auto",
    slip: |value| size_slip(value, MIN_BARE_NURSERY_BYTES),
    read: |value| or_auto(value?, size).map(Setting::NurserySize),
};

const MAX_HEAP: Syntax = Syntax {
    name: "max-heap",
    alias: None,
    values: "a size of at least `1M`, or `none`",
    default: "none",
    slip: |value| size_slip(value, MIN_MAX_HEAP_BYTES),
    read: |value| or_none(value?, size).map(Setting::MaxHeap),
};

const GROWTH_FACTOR: Syntax = Syntax {
    name: "growth-factor",
    alias: None,
    values: "a number above 1, such as `1.5`",
    default: "auto",
    slip: |_| None,
    read: |value| or_auto(value?, |number| number.parse().ok()).map(Setting::GrowthFactor),
};

const MAX_PAUSE: Syntax = Syntax {
    name: "max-pause",
    alias: None,
    values: "a time of at least `50us`, such as `2ms`, or `none`",
    default: "none",
    slip: |value| time_slip(value, "ms").or_else(|| minutes_slip(value)),
    read: |value| or_none(value?, time).map(Setting::MaxPause),
};

const WORKERS: Syntax = Syntax {
    name: "workers",
    alias: None,
    values: "a number from 1 to 256, or `auto`",
    default: "auto",
    slip: |_| None,
    read: |value| or_auto(value?, |number| number.parse().ok()).map(Setting::Workers),
};

const OPTIONS: &[Syntax] = &[
    NURSERY,
    MAX_HEAP,
    Syntax {
        name: "suggested-heap",
        alias: None,
        values: "a size, such as `256M`, or `none`",
        default: "none",
        slip: |value| size_slip(value, MIN_MAX_HEAP_BYTES),
        read: |value| or_none(value?, size).map(Setting::SuggestedHeap),
    },
    GROWTH_FACTOR,
    Syntax {
        name: "compaction",
        alias: None,
        values: "`never`, `auto` or `always`",
        default: "auto",
        slip: |_| None,
        read: |value| match value? {
            "never" => Some(Setting::Compaction(Compaction::Never)),
            "auto" => Some(Setting::Compaction(Compaction::Auto)),
            "always" => Some(Setting::Compaction(Compaction::Always)),
            _ => None,
        },
    },
    MAX_PAUSE,
    WORKERS,
    Syntax {
        name: "stress",
        alias: None,
        values: "`minor`, `major`, `compact`, `incremental` or `off`",
        default: "off",
        slip: |_| None,
        read: |value| match value? {
            "minor" => Some(Setting::Stress(Some(Stress::Minor))),
            "major" => Some(Setting::Stress(Some(Stress::Major))),
            "compact" => Some(Setting::Stress(Some(Stress::Compact))),
            "incremental" => Some(Setting::Stress(Some(Stress::Incremental))),
            other => (!switch(Some(other))?).then_some(Setting::Stress(None)),
        },
    },
    Syntax::switch("force-parallel", |value| switch(value).map(Setting::ForceParallel)),
    Syntax::switch("verify", |value| switch(value).map(Setting::Verify)),
    Syntax::switch("repeatable", |value| switch(value).map(Setting::Repeatable)),
    Syntax::switch("log", |value| switch(value).map(Setting::Log)),
    Syntax {
        name: "stall-warning",
        alias: None,
        values: "a time with a unit, such as `500ms`, or `on` or `off`",
        default: "on",
        slip: |value| time_slip(value, "s"),
        read: |value| match switch(value) {
            Some(true) => Some(Setting::StallWarning(None)),
            Some(false) => Some(Setting::NoStallWarning),
            None => Some(Setting::StallWarning(Some(time(value?)?))),
        },
    },
];

/// Refuses a setting that no heap can have.
pub(super) fn check(setting: &Setting) -> Result<(), ConfigError> {
    match *setting {
        Setting::NurserySize(Some(0)) => Err(NURSERY.refuse(Some("0"))),
        Setting::Workers(Some(count)) if !(1..=MAX_WORKERS).contains(&count) => {
            Err(WORKERS.refuse(Some(&count.to_string())))
        }
        Setting::MaxHeap(Some(bytes)) if bytes < MIN_MAX_HEAP_BYTES => Err(MAX_HEAP.refuse(Some(&bytes.to_string()))),
        Setting::GrowthFactor(Some(factor)) if !(factor.is_finite() && factor > 1.0) => {
            Err(GROWTH_FACTOR.refuse(Some(&factor.to_string())))
        }
        Setting::MaxPause(Some(time)) if time < MIN_PAUSE => Err(MAX_PAUSE.refuse(Some(&format!("{time:?}")))),
        _ => Ok(()),
    }
}

/// Refuses sizes that contradict the limit.
pub(super) fn check_sizes(config: &Config) -> Result<(), ConfigError> {
    for (name, size) in [("nursery", config.nursery_size), ("suggested-heap", config.suggested_heap)] {
        if let Some((size, limit)) = size.zip(config.max_heap).filter(|(size, limit)| size > limit) {
            return Err(ConfigError::new(format!("`{name}` cannot be {size} bytes: `max-heap` is only {limit}")));
        }
    }
    Ok(())
}

pub(super) fn parse(text: &str) -> Result<Vec<Setting>, ConfigError> {
    items(text).iter().map(|item| parse_item(item)).collect()
}

/// Cuts `text` into options. A space also ends one, if what follows is the name of another.
fn items(text: &str) -> Vec<String> {
    let mut items = Vec::new();
    // A Windows shell leaves the quotes in a variable.
    for part in parts(&text.replace(['"', '\''], "")) {
        let mut item = String::new();
        for word in part.split_whitespace() {
            let is_name = find(word.split(['=', ':']).next().unwrap_or(word)).is_some();
            if is_name && !item.is_empty() && !item.ends_with(['=', ':']) {
                items.push(std::mem::take(&mut item));
            }
            item = if item.is_empty() { word.into() } else { format!("{item} {word}") };
        }
        items.extend((!item.is_empty()).then_some(item));
    }
    items
}

/// Cuts `text` at its separators. No name starts with a digit, so a comma between two is a slip in a value.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let is_digit = |index: usize| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    let is_in_number = move |index: usize| is_digit(index.wrapping_sub(1)) && is_digit(index + 1);
    let cuts = text.match_indices([',', ';', '\n']).filter(move |&(index, mark)| mark != "," || !is_in_number(index));
    let ends = cuts.map(|(index, _)| index).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

fn parse_item(item: &str) -> Result<Setting, ConfigError> {
    let after_a_space = || item.split_once(' ').filter(|(name, _)| find(name).is_some() && find(item).is_none());
    let parts = item.split_once(['=', ':']).or_else(after_a_space);
    let (name, value) = parts.map_or((item, None), |(name, value)| (name.trim(), Some(value.trim())));
    let syntax = find(name).ok_or_else(|| ConfigError::new(format!("there is no option `{name}`")))?;
    syntax.parse(value)
}

fn find(name: &str) -> Option<&'static Syntax> {
    let letters = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase();
    let wanted = letters(name);
    OPTIONS.iter().find(|syntax| [syntax.name].into_iter().chain(syntax.alias).any(|name| letters(name) == wanted))
}

impl Syntax {
    const fn switch(name: &'static str, read: fn(Option<&str>) -> Option<Setting>) -> Self {
        Self { name, alias: None, values: "no value, or `on` or `off`", default: "off", slip: |_| None, read }
    }

    fn parse(&self, typed: Option<&str>) -> Result<Setting, ConfigError> {
        let lowercase = typed.map(str::to_lowercase);
        let value = lowercase.as_deref().map(|value| if value == "default" { self.default } else { value });
        if let Some(advice) = value.and_then(|value| comma_slip(value).or_else(|| (self.slip)(value))) {
            return Err(ConfigError::new(format!("{}; {advice}", self.refuse(typed).problem)));
        }
        (self.read)(value).ok_or_else(|| self.refuse(typed))
    }

    fn refuse(&self, value: Option<&str>) -> ConfigError {
        let Self { name, values, .. } = self;
        ConfigError::new(match value {
            Some(value) if !value.is_empty() => format!("`{name}` cannot be `{value}`: it takes {values}"),
            _ => format!("`{name}` lacks a value after `=`: it takes {values}"),
        })
    }
}

/// An option is unknown, or its value is impossible. The message names it and the valid ones.
///
/// ```
/// # use tenure::*;
/// let error: ConfigError = Heap::builder().options("nursery=lots").build().unwrap_err();
/// assert!(error.to_string().contains("`nursery` cannot be `lots`"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    problem: String,
    source: &'static str,
}

impl ConfigError {
    fn new(problem: String) -> Self {
        Self { problem, source: PROGRAM }
    }

    pub(super) fn found_in(self, source: &'static str) -> Self {
        Self { source, ..self }
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = OPTIONS.iter().map(|syntax| syntax.name).collect();
        write!(f, "bad {}: {} (the options are {})", self.source, self.problem, names.join(", "))
    }
}

impl Error for ConfigError {}
