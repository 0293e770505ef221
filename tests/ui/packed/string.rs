// A String does not fit.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Trace, Pack)]
enum Value {
    Nil,
    Text(String),
}
fn main() {}
