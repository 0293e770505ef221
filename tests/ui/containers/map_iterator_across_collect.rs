// A GcMap's iterator borrows the mutator, unlike its cursor.
#![forbid(unsafe_code)]
use tenure::*;
fn f(mc: &mut Mutator) {
    let mut entries = Gc::as_ref(mc.alloc(GcMap::<u8, u8>::new())).iter();
    mc.collect();
    entries.next();
}
fn main() {}
