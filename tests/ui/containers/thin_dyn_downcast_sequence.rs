// A thin sequence cannot be downcast, as its descriptor has no type id.
#![forbid(unsafe_code)]
use tenure::*;
fn f<'gc>(mc: &'gc Mutator, text: Gc<'gc, Thin<str>>) {
    Gc::downcast::<u8>(text, mc);
}
fn main() {}
