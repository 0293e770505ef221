// A Packed cannot be returned from enter.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value<'gc> {
    Boxed(Gc<'gc, u8>),
}
fn main() {
    let _word = Heap::new().enter(|mc| Packed::new(Value::Boxed(mc.alloc(1))));
}
