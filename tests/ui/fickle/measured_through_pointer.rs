// `owned_bytes` is not led through a `Gc` by a coercion.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
struct S<'gc>(retype::fickle!(3 { String } { Gc<'gc, String> }), Gc<'gc, u8>);
fn main() {}
