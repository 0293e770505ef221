//! Sizes as people read them.

use std::{
    fmt,
    io::{Cursor, Write},
};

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
        let mut text = Cursor::new([0; 16]);
        // Formatting a float would add 20 KiB to every program.
        let tenths = (self.0 as f64 / (1u64 << (10 * power)) as f64 * 10.0).round_ties_even() as u64;
        let written = match power {
            0 => write!(text, "{} {unit}", self.0),
            _ => write!(text, "{}.{} {unit}", tenths / 10, tenths % 10),
        };
        written.map_err(|_| fmt::Error)?;
        f.pad(str::from_utf8(&text.get_ref()[..text.position() as usize]).map_err(|_| fmt::Error)?)
    }
}
