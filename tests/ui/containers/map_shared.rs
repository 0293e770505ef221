// A GcMap is a cell, so a shared heap needs it in a lock.
#![forbid(unsafe_code)]
use tenure::*;
fn main() {
    Heap::new_shared().enter(|mc| {
        mc.alloc(GcMap::<u8, u8>::new());
    });
}
