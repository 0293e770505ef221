// A GcMap holds pointers, and must be rooted like one.
#![forbid(unsafe_code)]
use tenure::*;
fn main() {
    Heap::new().enter(|mc| {
        let map = GcMap::<u8, u8>::with_capacity(mc, 1);
        mc.collect();
        assert!(map.is_empty());
    });
}
