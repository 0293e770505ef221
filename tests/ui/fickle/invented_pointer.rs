// A bitmap does not call a number a pointer.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
struct S<'gc>(retype::fickle!(1 { Gc<'gc, u8> } { usize }), Gc<'gc, u8>);
fn main() {}
