// An enum with a type parameter also gets its first error at the variant.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value<'gc, T> {
    Object(Gc<'gc, T>),
    Bytes(Gc<'gc, [u8]>),
}
fn main() {}
