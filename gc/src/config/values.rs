//! The values of options, as text in lower case, and the slips that people make in them.

use std::time::Duration;

/// A size beyond the address space, as `4G` is on a 32-bit target, stands for all of it.
pub(super) fn size(value: &str) -> Option<usize> {
    let bytes = parse_size::Config::new().with_binary().parse_size(value).ok()?;
    Some(bytes.try_into().unwrap_or(usize::MAX))
}

pub(super) fn time(value: &str) -> Option<Duration> {
    // humantime can panic when it adds up terms such as `1s500ms`, so it gets one at a time.
    let characters = Vec::from_iter(value.chars().filter(|character| !character.is_whitespace()));
    let terms = characters.chunk_by(|last, next| !(last.is_ascii_alphabetic() && next.is_ascii_digit()));
    let times = terms.map(|term| humantime::parse_duration(&String::from_iter(term)).ok());
    times.reduce(|sum, time| sum?.checked_add(time?))?
}

pub(super) fn switch(value: Option<&str>) -> Option<bool> {
    match value {
        None | Some("on" | "true" | "yes" | "1") => Some(true),
        Some("off" | "false" | "no" | "none" | "0") => Some(false),
        Some(_) => None,
    }
}

/// Reads the value of an option that need not have one.
pub(super) fn or_none<T>(value: &str, read: fn(&str) -> Option<T>) -> Option<Option<T>> {
    if matches!(value, "none" | "off") { Some(None) } else { read(value).map(Some) }
}

/// Reads the value of an option that the collector can choose.
pub(super) fn or_auto<T>(value: &str, read: fn(&str) -> Option<T>) -> Option<Option<T>> {
    if value == "auto" { Some(None) } else { read(value).map(Some) }
}

/// Advice on a number that has a comma in it.
pub(super) fn comma_slip(value: &str) -> Option<String> {
    value.contains(',').then(|| "a number has no commas, and its fraction follows a `.`".into())
}

/// Advice on a number with no unit that is too small to be meant as bytes.
pub(super) fn size_slip(value: &str, least_bytes: usize) -> Option<String> {
    let is_slip = is_bare_number(value) && size(value)? < least_bytes;
    is_slip.then(|| format!("without a unit it counts bytes, so did you mean `{value}M`?"))
}

/// Advice on a number with no unit, where `unit` is the likely one.
pub(super) fn time_slip(value: &str, unit: &str) -> Option<String> {
    is_bare_number(value).then(|| format!("did you mean `{value}{unit}`?"))
}

/// Advice on an `m`, where milliseconds are far more likely than minutes.
pub(super) fn minutes_slip(value: &str) -> Option<String> {
    let number = value.strip_suffix('m').map(str::trim_end).filter(|number| is_bare_number(number))?;
    Some(format!("did you mean `{number}ms`? For minutes, write `{number}min`"))
}

/// Zero does not count, as it is the same in any unit.
fn is_bare_number(value: &str) -> bool {
    value.chars().all(|character| matches!(character, '0'..='9' | '.'))
        && value.parse().is_ok_and(|number: f64| number > 0.0)
}
