// An unrooted SmallVec of pointers does not outlast a collection.
#![forbid(unsafe_code)]
use tenure::*;
fn main() {
    Heap::new().enter(|mc| {
        let few = mc.root(smallvec::SmallVec::from([mc.alloc(1u8)])).into_inner(mc);
        mc.collect();
        assert_eq!(*few[0], 1);
    });
}
