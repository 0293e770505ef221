// A union does not get in after the derive.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
#[retype::replace(union S<'gc> { pointer: Gc<'gc, u8>, number: usize })]
struct S<'gc> {
    pointer: Gc<'gc, u8>,
}
fn main() {}
