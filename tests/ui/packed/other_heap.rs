// A cell of the outer heap takes no Packed of the inner one.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value<'gc> {
    Boxed(Gc<'gc, u8>),
}
fn store(outer: &Mutator, heap: &Heap) {
    let cell = outer.alloc(GcCell::new(Packed::new(Value::Boxed(outer.alloc(1)))));
    heap.enter(|inner| cell.set(Packed::new(Value::Boxed(inner.alloc(7)))));
}
fn main() {}
