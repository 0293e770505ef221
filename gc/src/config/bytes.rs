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
        let (number, decimals) = (self.0 as f64 / 1024f64.powi(power as i32), usize::from(power > 0));
        let mut text = Cursor::new([0; 16]);
        write!(text, "{number:.decimals$} {unit}").map_err(|_| fmt::Error)?;
        f.pad(str::from_utf8(&text.get_ref()[..text.position() as usize]).map_err(|_| fmt::Error)?)
    }
}
