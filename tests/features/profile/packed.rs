//! Packed pointers are edges like any other.

use crate::shapes::{Tag, named};
use tenure::{Gc, GcCell, Pack, Packed, Trace, profile::Graph};
use tenure_tests::heap;

#[derive(Clone, Copy, Trace, Pack)]
enum Value<'gc> {
    Float(f64),
    Tag(Gc<'gc, Tag<'x'>>),
}

#[derive(Trace)]
struct Holder<'gc> {
    number: Packed<Value<'gc>>,
    pointer: GcCell<Packed<Value<'gc>>>,
}

#[test]
fn a_packed_pointer_is_counted_named_and_retained() {
    heap("").enter(|mc| {
        let (number, pointer) = (Value::Float(f64::NAN).into(), GcCell::new(Value::Tag(mc.alloc(Tag)).into()));
        let _holder = mc.root(mc.alloc(Holder { number, pointer }));
        let graph = Graph::capture(mc);
        assert_eq!(graph.census().of::<Tag<'x'>>().count, 1);
        assert!(named(&graph, "Holder").edges().map(|edge| edge.field).eq([Some("Holder.pointer")]));
        assert!(graph.retainers().of(named(&graph, "Tag<'x'>")).names().unwrap().eq(["Holder"]));
    });
}
