// What the outer heap had before an inner `enter` takes no pointer that is made in there.
#![forbid(unsafe_code)]
use tenure::*;
fn cell(outer: &Mutator, heap: &Heap) {
    let cell = outer.alloc(GcCell::new(None));
    heap.enter(|inner| cell.set(Some(inner.alloc(7u8))));
}
fn rooted(outer: &Mutator, heap: &Heap, root: &mut Root<Vec<Gc<'static, u8>>>) {
    let list = root.get_mut(outer);
    heap.enter(|inner| list.push(inner.alloc(7)));
}
fn buffer(outer: &Mutator, heap: &Heap) {
    let list = outer.alloc(GcVec::new());
    heap.enter(|inner| list.push(inner, 7u8));
}
fn table(outer: &Mutator, heap: &Heap) {
    let (table, key) = (WeakMap::new(outer), outer.alloc(1u8));
    heap.enter(|inner| _ = table.insert(inner, key, 7u8));
}
fn closure(outer: &Mutator, heap: &Heap) {
    let cell = outer.alloc(GcCell::new(None));
    let store = GcFn::<(), ()>::new(outer, cell, |mc, cell, ()| cell.set(Some(mc.alloc(7u8))));
    heap.enter(|inner| store.call(inner, &mut ()));
}
fn main() {}
