//! The values of options, as text in lower case with only plain spaces, and the slips that people make in them.

use std::time::Duration;

/// A size beyond the address space, as `4G` is on a 32-bit target, stands for all of it.
pub(super) fn size(value: &str) -> Option<usize> {
    let bytes = parse_size::Config::new().with_binary().parse_size(value).ok()?;
    Some(bytes.try_into().unwrap_or(usize::MAX))
}

/// A positive number with up to nine decimals. It is read as so many gigabytes, as std's parser of floats would add 17 KiB to
/// every program.
pub(super) fn number(value: &str) -> Option<f64> {
    let value = value.strip_prefix('+').unwrap_or(value);
    let (digits, exponent) = split_once(value, 'e').unwrap_or((value, "0"));
    exponent.parse::<i16>().ok().filter(|_| is_bare_number(digits))?;
    let billionths = match parse_size::parse_size(format!("0{value}G")) {
        Err(parse_size::Error::PosOverflow) => u64::MAX,
        result => result.ok()?,
    };
    Some(billionths as f64 / 1e9)
}

pub(super) fn time(value: &str) -> Option<Duration> {
    // humantime can panic when it adds up terms such as `1s500ms`, so it gets one at a time.
    let mut text = String::from(value);
    text.retain(|character| character != ' ');
    let (mut rest, mut sum) = (text.as_str(), Duration::ZERO);
    loop {
        let is_cut = |pair: &[u8]| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit();
        let len = rest.as_bytes().windows(2).position(is_cut).map_or(rest.len(), |last| last + 1);
        let term;
        (term, rest) = rest.split_at_checked(len)?;
        sum = sum.checked_add(humantime::parse_duration(term).ok()?)?;
        if rest.is_empty() {
            return Some(sum);
        }
    }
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
    let number = value.strip_suffix('m').map(str::trim_ascii_end).filter(|number| is_bare_number(number))?;
    Some(format!("did you mean `{number}ms`? For minutes, write `{number}min`"))
}

#[inline(never)]
pub(super) fn split_once(text: &str, mark: char) -> Option<(&str, &str)> {
    text.split_once(mark)
}

/// Zero does not count, as it is the same in any unit.
fn is_bare_number(value: &str) -> bool {
    let (whole, fraction) = split_once(value, '.').unwrap_or((value, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    digits().all(|byte| byte.is_ascii_digit()) && digits().any(|digit| digit != b'0')
}

#[test]
fn a_positive_number_is_what_std_reads() {
    let numbers = ["2", "2.", "02.50", "+1.5", "1.000000001", "1.1", "0.1", ".5", "15e-1", "1e3", "1e+3", "123456.789"];
    let others = ["", ".", "+", "1.2.3", "1 5", "1_5", "1.5k", "1.5x", "1b", "1i", "1e", "e1", "0x2", "--2"];
    let exponents = ["0e11", "e15", ".e11", "1e10-2", "2e+", "2e-", "21e++", "2e9+", "2e1e1"];
    for text in [&numbers[..], &others, &exponents].concat() {
        assert_eq!(number(text), text.parse().ok().filter(|&number| number > 0.0), "{text}");
    }
    assert!(number("1e300").is_some_and(|huge| huge > 1e10));
}
