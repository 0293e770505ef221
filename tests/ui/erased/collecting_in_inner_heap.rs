// A closure of the outer heap cannot be rooted in an inner one, which would hand out its cells with a shorter lifetime.
#![forbid(unsafe_code)]
use tenure::*;
fn main() {
    Heap::new().enter(|outer| {
        let cell = outer.alloc(GcCell::new(None::<Gc<u8>>));
        let store = CollectingFn::new(outer, cell, |mc, cell, (): &mut ()| cell.get(mc).set(Some(mc.alloc(7))));
        Heap::new().enter(|inner| drop(inner.root(store)));
    });
}
