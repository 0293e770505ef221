//! Errors as the embedder sees them. They hold no pointers, so they may outlive the heap.

use std::{fmt, io};

use tenure::OutOfMemory;

/// The characters of a name or a literal that a message quotes.
const MAX_QUOTED: usize = 80;

/// Why a program did not run to its end.
#[derive(Debug)]
pub enum Error {
    /// The source is not valid Lox. None of it ran.
    Compile(CompileErrors),
    /// The program did something that Lox forbids, or memory ran out while it was compiled or run.
    Runtime(RuntimeError),
    /// A `print` statement could not write.
    Output(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compile(errors) => errors.fmt(f),
            Self::Runtime(error) => error.fmt(f),
            Self::Output(cause) => write!(f, "Could not write the output: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

/// The mistakes that the compiler found, shown one to a line.
#[derive(Debug, Default)]
pub struct CompileErrors {
    pub(crate) messages: Vec<String>,
    pub(crate) unfinished: bool,
}

impl CompileErrors {
    /// Whether the source was valid as far as it went, so that more text could complete it.
    pub fn is_unfinished_input(&self) -> bool {
        self.unfinished
    }
}

impl fmt::Display for CompileErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.messages.join("\n"))
    }
}

impl std::error::Error for CompileErrors {}

/// What went wrong at run time, shown with the active calls, innermost first.
#[derive(Debug)]
pub struct RuntimeError {
    pub(crate) message: String,
    pub(crate) backtrace: Vec<String>,
}

impl fmt::Display for RuntimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.message, self.backtrace.join("\n"))
    }
}

impl std::error::Error for RuntimeError {}

impl From<OutOfMemory> for RuntimeError {
    /// For a failure before any call is active.
    fn from(cause: OutOfMemory) -> Self {
        Self { message: NoRoom::from(cause).message(), backtrace: Vec::new() }
    }
}

/// As much of `text` as belongs in a message. One token can be as long as the whole source.
pub(crate) fn abridged(text: &str) -> String {
    text.char_indices().nth(MAX_QUOTED).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}

/// An allocation failed. Putting that into words takes memory, so it waits until some has been freed.
pub(crate) enum NoRoom {
    Heap(OutOfMemory),
    /// So many bytes outside the heap.
    Refused(usize),
}

impl NoRoom {
    pub fn message(&self) -> String {
        match self {
            Self::Refused(bytes) => format!("Out of memory. The system refused room for {bytes} bytes."),
            Self::Heap(cause) => {
                let text = cause.to_string();
                let mut sizes = text.trim_start_matches("out of memory: ").chars();
                let first = String::from_iter(sizes.next().map(|first| first.to_ascii_uppercase()));
                format!("Out of memory. {first}{}.", sizes.as_str())
            }
        }
    }
}

/// Lets `vector` hold `len` items without growing.
pub(crate) fn make_room_for<T>(vector: &mut Vec<T>, len: usize) -> Result<(), NoRoom> {
    vector.try_reserve_exact(len.saturating_sub(vector.len())).map_err(|_| NoRoom::Refused(len * size_of::<T>()))
}

impl From<OutOfMemory> for NoRoom {
    #[cold]
    fn from(cause: OutOfMemory) -> Self {
        Self::Heap(cause)
    }
}
