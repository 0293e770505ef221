// A marker's parameter is `Trace` unless it is `'static`. `derive/markers.rs` has the cure.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

struct Meters;
#[derive(Trace)]
struct Id<U>(u32, PhantomData<fn() -> U>);
fn store(mc: &Mutator, id: Id<Meters>) {
    mc.alloc(id);
}
fn main() {}
