//! Sizes as people read them.

use crate::platform::short_text::ShortText;
use std::fmt;

/// Shows a size in the biggest binary unit that it fills, without allocating.
pub(crate) struct Bytes(pub(crate) u64);

impl From<usize> for Bytes {
    fn from(bytes: usize) -> Self {
        Self(bytes as u64)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.max(1).ilog(1024);
        let unit = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize];
        // Formatting a float would add 20 KiB to every program.
        let tenths = (self.0 as f64 / (1u64 << (10 * power)) as f64 * 10.0).round_ties_even() as u64;
        let text = match power {
            0 => format_args!("{} {unit}", self.0),
            _ => format_args!("{}.{} {unit}", tenths / 10, tenths % 10),
        };
        f.pad(ShortText::format(text)?.as_str())
    }
}
