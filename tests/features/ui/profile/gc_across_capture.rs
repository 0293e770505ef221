// A profiler's pause lets other threads collect, so no Gc outlasts it.
#![forbid(unsafe_code)]
use tenure::*;
fn f(mc: &mut Mutator<Shared>) {
    let number = mc.alloc(1u8);
    profile::Graph::capture(mc);
    println!("{number}");
}
fn main() {}
