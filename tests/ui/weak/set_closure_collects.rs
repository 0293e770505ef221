// A lookup's closure cannot collect.
#![forbid(unsafe_code)]
use tenure::*;
fn f(mc: &mut Mutator) {
    WeakSet::<u8>::new(mc).find(mc, 0, |_| {
        mc.collect();
        true
    });
}
fn main() {}
