// A Packed keeps its lifetime exactly.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value<'gc> {
    Boxed(Gc<'gc, u8>),
}
fn lengthen<'long: 'short, 'short>(word: Packed<Value<'short>>) -> Packed<Value<'long>> {
    word
}
fn shorten<'long: 'short, 'short>(word: Packed<Value<'long>>) -> Packed<Value<'short>> {
    word
}
fn main() {}
