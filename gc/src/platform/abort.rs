//! Messages on standard error, and ending the process. None of it allocates.

use super::short_text::ShortText;
use std::{
    fmt,
    io::{self, Write},
    mem, process,
};

/// Ends the process with a message, when going on could corrupt memory.
pub(crate) fn abort(why: fmt::Arguments<'_>) -> ! {
    warn(why);
    process::abort()
}

/// Writes one line on standard error. Unlike `eprintln!`, it cannot panic, and a test harness does not hold it back.
pub(crate) fn warn(message: fmt::Arguments<'_>) {
    let line = format_args!("tenure: {message}\n");
    let _ = match ShortText::format(line) {
        // One write keeps the line whole among those of other processes.
        Ok(line) => io::stderr().write_all(line.as_str().as_bytes()),
        Err(_too_long) => io::stderr().write_fmt(line),
    };
}

/// Aborts if it is dropped, which only unwinding does.
pub(crate) struct NoUnwind;

impl NoUnwind {
    pub(crate) fn during<R>(body: impl FnOnce() -> R) -> R {
        let guard = Self;
        let result = body();
        mem::forget(guard);
        result
    }
}

impl Drop for NoUnwind {
    fn drop(&mut self) {
        abort(format_args!("panic while tracing: the heap is half collected, so the process must end"));
    }
}
