// A Copy type that can hold a pointer still has to be Trace.
#![forbid(unsafe_code)]
use tenure::*;

#[derive(Clone, Copy)]
struct Hidden<'gc>(Gc<'gc, u8>);
#[derive(Trace)]
struct S<'gc>(Hidden<'gc>);
fn main() {}
