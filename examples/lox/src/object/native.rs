//! Functions written in Rust.

use std::time::UNIX_EPOCH;

use tenure::{Mutator, OutOfMemory, Trace};

use super::{Value, Word};

/// It may allocate but cannot collect, so its arguments need no roots. If it finds no room it
/// is called again, so it should allocate before it does anything else.
type NativeFn = for<'gc> fn(&'gc Mutator, &[Word<'gc>]) -> Result<Word<'gc>, OutOfMemory>;

#[derive(Trace)]
pub struct Native {
    pub arity: u8,
    #[trace(skip)]
    pub function: NativeFn,
}

impl Native {
    /// The globals that every program starts with.
    pub const STANDARD: [(&str, Self); 1] = [("clock", Self { arity: 0, function: clock })];
}

/// Seconds since the Unix epoch.
fn clock<'gc>(_: &'gc Mutator, _: &[Word<'gc>]) -> Result<Word<'gc>, OutOfMemory> {
    Ok(Value::Number(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()).pack())
}
