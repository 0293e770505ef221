// A GcMap's hasher is not traced, so it cannot hold a Gc.
#![forbid(unsafe_code)]
use tenure::*;
fn f<'gc>(mc: &'gc Mutator) {
    mc.alloc(GcMap::<u8, u8, _>::with_hasher(mc.alloc(1u8)));
}
fn main() {}
