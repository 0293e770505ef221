//! Formatting without allocating.

use std::fmt;

/// Text of a few lines at most, on the stack.
pub(crate) struct ShortText {
    bytes: [u8; 512],
    len: usize,
}

impl ShortText {
    /// Fails if the text is too long.
    pub(crate) fn format(text: fmt::Arguments<'_>) -> Result<Self, fmt::Error> {
        let mut this = Self { bytes: [0; _], len: 0 };
        fmt::write(&mut this, text).map(|()| this)
    }

    pub(crate) fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}

impl fmt::Write for ShortText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes.get_mut(self.len..self.len + text.len()).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.len += text.len();
        Ok(())
    }
}
