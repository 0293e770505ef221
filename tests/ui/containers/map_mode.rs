// The mode must admit a GcMap's keys, its values and its hasher.
#![forbid(unsafe_code)]
use tenure::*;
use std::rc::Rc;
fn main() {
    Heap::new_sendable().enter(|mc| {
        GcMap::new().insert(mc, Rc::new(1u8), ());
        GcMap::new().insert(mc, (), Rc::new(1u16));
        mc.alloc(GcMap::<u8, u8, _>::with_hasher(Rc::new(1u32)));
    });
}
