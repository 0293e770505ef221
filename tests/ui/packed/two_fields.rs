// A variant has one field at most.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value {
    Nil,
    Point(u8, u8),
}
fn main() {}
