// A const parameter has one type in every implementation.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
struct S<'gc, const N: retype::fickle!(3 { u8 } { usize })>(Gc<'gc, u8>);
fn main() {}
