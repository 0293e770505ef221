// A set's hasher cannot hold a Gc, which would not be traced.
#![forbid(unsafe_code)]
use tenure::*;
fn f(mc: &Mutator) {
    WeakSet::<u8, _>::with_hasher(mc, mc.alloc(0u8));
}
fn main() {}
