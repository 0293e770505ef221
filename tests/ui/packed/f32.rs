// The one float is an f64.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value {
    Nil,
    Float(f32),
}
fn main() {}
