// A pointer of two words does not fit.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value<'gc> {
    Nil,
    Text(Gc<'gc, str>),
}
fn main() {}
