// An integer of 64 bits does not fit.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value {
    Nil,
    Integer(i64),
}
fn main() {}
