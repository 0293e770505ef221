//! Options as text, such as `nursery=4M, workers=2, verify`.

use super::{
    Compaction, ConfigError, Setting, Stress,
    check::{GROWTH_FACTOR, MAX_HEAP, MAX_PAUSE, NURSERY, WORKERS, is_growth_factor},
    tunables::{MIN_BARE_NURSERY_BYTES, MIN_MAX_HEAP_BYTES},
    values::{
        comma_slip, minutes_slip, number, or_auto, or_none, size, size_slip, split_once, switch, time, time_slip,
    },
};
use std::{fmt, hint, mem};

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

const OPTIONS: &[Syntax] = &[
    Syntax {
        name: NURSERY.name,
        alias: Some("nursery-size"),
        values: NURSERY.values,
        default: "auto",
        slip: |value| size_slip(value, MIN_BARE_NURSERY_BYTES),
        read: |value| or_auto(value?, size).map(Setting::NurserySize),
    },
    Syntax {
        name: MAX_HEAP.name,
        alias: None,
        values: MAX_HEAP.values,
        default: "none",
        slip: |value| size_slip(value, MIN_MAX_HEAP_BYTES),
        read: |value| or_none(value?, size).map(Setting::MaxHeap),
    },
    Syntax {
        name: "suggested-heap",
        alias: None,
        values: "a size, such as `256M`, or `none`",
        default: "none",
        slip: |value| size_slip(value, MIN_MAX_HEAP_BYTES),
        read: |value| or_none(value?, size).map(Setting::SuggestedHeap),
    },
    Syntax {
        name: GROWTH_FACTOR.name,
        alias: None,
        values: GROWTH_FACTOR.values,
        default: "auto",
        slip: |_| None,
        read: |value| {
            or_auto(value?, |value| number(value).filter(|&factor| is_growth_factor(factor))).map(Setting::GrowthFactor)
        },
    },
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
    Syntax {
        name: MAX_PAUSE.name,
        alias: None,
        values: MAX_PAUSE.values,
        default: "none",
        slip: |value| time_slip(value, "ms").or_else(|| minutes_slip(value)),
        read: |value| or_none(value?, time).map(Setting::MaxPause),
    },
    Syntax {
        name: WORKERS.name,
        alias: None,
        values: WORKERS.values,
        default: "auto",
        slip: |_| None,
        read: |value| or_auto(value?, |number| number.parse().ok()).map(Setting::Workers),
    },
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

pub(super) fn write_names(f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut separator = "";
    options().try_for_each(|syntax| write!(f, "{}{}", mem::replace(&mut separator, ", "), syntax.name))
}

/// Hides their number, or the compiler would unroll each loop over them.
fn options() -> impl Iterator<Item = &'static Syntax> {
    hint::black_box(OPTIONS).iter()
}

/// Passes each option in `text` to `apply`. A space also ends one, if what follows is the name of another.
pub(super) fn parse(text: &str, mut apply: impl FnMut(&Setting) -> Result<(), ConfigError>) -> Result<(), ConfigError> {
    let mut text = String::from(text);
    // A Windows shell leaves the quotes in a variable.
    text.retain(|character| !matches!(character, '"' | '\''));
    let mut item = String::new();
    let mut finish = |item: String| if item.is_empty() { Ok(()) } else { apply(&parse_item(&item)?) };
    for (word, is_last) in words(&text) {
        let is_name = find(split_at_sign(word).map_or(word, |(name, _)| name)).is_some();
        if is_name && !matches!(item.as_bytes(), [.., b'=' | b':']) {
            finish(mem::take(&mut item))?;
        }
        if !item.is_empty() && !word.is_empty() {
            item.push(' ');
        }
        item += word;
        if is_last {
            finish(mem::take(&mut item))?;
        }
    }
    Ok(())
}

/// Cuts `text` at its spaces and separators, and says of each piece, which may be empty, whether it ends an option. No
/// name starts with a digit, so a comma between two is a slip in a value.
fn words(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let is_digit = |index: usize| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    let mut start = 0;
    text.char_indices().chain([(text.len(), ';')]).filter_map(move |(index, mark)| {
        let is_in_number = is_digit(index.wrapping_sub(1)) && is_digit(index + 1);
        let is_separator = matches!(mark, ';' | '\n') || (mark == ',' && !is_in_number);
        let is_cut = is_separator || mark.is_whitespace();
        is_cut.then(|| (&text[mem::replace(&mut start, index + mark.len_utf8())..index], is_separator))
    })
}

#[inline(never)]
fn split_at_sign(text: &str) -> Option<(&str, &str)> {
    text.split_once(['=', ':'])
}

fn parse_item(item: &str) -> Result<Setting, ConfigError> {
    let after_a_space = || split_once(item, ' ').filter(|(name, _)| find(name).is_some() && find(item).is_none());
    let parts = split_at_sign(item).or_else(after_a_space);
    let (name, value) = parts.map_or((item, None), |(name, value)| (name.trim_ascii(), Some(value.trim_ascii())));
    let syntax = find(name).ok_or_else(|| ConfigError::new(format_args!("there is no option `{name}`")))?;
    syntax.parse(value)
}

#[inline(never)]
fn find(name: &str) -> Option<&'static Syntax> {
    #[inline(never)]
    fn letters(name: &str) -> Vec<u8> {
        name.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase()).collect()
    }
    let name = letters(name);
    options().find(|syntax| letters(syntax.name) == name || syntax.alias.is_some_and(|alias| letters(alias) == name))
}

impl Syntax {
    const fn switch(name: &'static str, read: fn(Option<&str>) -> Option<Setting>) -> Self {
        Self { name, alias: None, values: "no value, or `on` or `off`", default: "off", slip: |_| None, read }
    }

    fn parse(&self, typed: Option<&str>) -> Result<Setting, ConfigError> {
        let lowercase = typed.map(str::to_ascii_lowercase);
        let value = lowercase.as_deref().map(|value| if value == "default" { self.default } else { value });
        if let Some(advice) = value.and_then(|value| comma_slip(value).or_else(|| (self.slip)(value))) {
            return Err(ConfigError::new(format_args!("{}; {advice}", self.refuse(typed).problem)));
        }
        (self.read)(value).ok_or_else(|| self.refuse(typed))
    }

    fn refuse(&self, value: Option<&str>) -> ConfigError {
        ConfigError::bad_value(self.name, self.values, value)
    }
}
