// The derive cannot see that `Id` only marks `U`. `derive/markers.rs` has the cure.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

struct Meters;
#[derive(Trace)]
struct Id<U: 'static>(PhantomData<U>);
#[derive(Trace)]
struct Outer<U: 'static>(Id<U>);
fn keep(mc: &Mutator, outer: Outer<Meters>) {
    mc.root(outer);
}
fn main() {}
