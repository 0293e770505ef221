// A root rebinds the `U` of `PhantomData<U>` unless it is `'static`. `derive/markers.rs` has the cure.
#![forbid(unsafe_code)]
use tenure::*;

struct Meters;
#[derive(Trace)]
struct Length<U>(f64, std::marker::PhantomData<U>);
fn keep(mc: &Mutator, length: Length<Meters>) {
    mc.root(length);
}
fn main() {}
