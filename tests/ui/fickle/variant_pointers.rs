// An enum's pointer map does not come from another type than its field's.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
enum E<'gc> {
    Empty,
    Full(retype::fickle!(1 { std::marker::PhantomData<Gc<'gc, u8>> } { Gc<'gc, u8> })),
}
fn main() {}
