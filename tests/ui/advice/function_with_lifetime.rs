// A function pointer cannot be tied to the GC lifetime.
#![forbid(unsafe_code)]
use tenure::*;

#[derive(Trace)]
struct S<'gc>(Option<fn(Gc<'gc, str>) -> Gc<'gc, str>>);
#[derive(Trace)]
struct Method<'gc>(Gc<'gc, str>, fn(&Self));
fn main() {}
