// Only one variant is a float.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value {
    Real(f64),
    Imaginary(f64),
}
fn main() {}
