// A Packed cannot be used after a collection.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value<'gc> {
    Boxed(Gc<'gc, u8>),
}
fn main() {
    Heap::new().enter(|mc| {
        let word = Packed::new(Value::Boxed(mc.alloc(1)));
        mc.collect();
        word.get();
    });
}
