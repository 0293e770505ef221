// The mode must admit a set's hasher.
#![forbid(unsafe_code)]
use tenure::*;
fn f(mc: &Mutator<Shared>) {
    WeakSet::<u8, _>::with_hasher(mc, std::cell::Cell::new(0u8));
}
fn main() {}
