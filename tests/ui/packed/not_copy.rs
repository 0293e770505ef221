// The enum is Copy.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace, Pack)]
enum Value {
    Nil,
    Integer(i32),
}
fn main() {}
