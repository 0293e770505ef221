// The pointers in an ArrayVec or an Either come out of a root with the mutator's lifetime.
#![forbid(unsafe_code)]
use tenure::*;
fn main() {
    Heap::new().enter(|mc| {
        let root = mc.root(arrayvec::ArrayVec::from([either::Either::<u8, _>::Right(mc.alloc(1u8))]));
        let pointer = root.get_ref(mc)[0].unwrap_right();
        mc.collect();
        assert_eq!(*pointer, 1);
    });
}
