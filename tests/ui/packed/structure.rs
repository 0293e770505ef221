// Only an enum is packed.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
struct Value(u8);
fn main() {}
