//! Binary trees with one kind of node for each way that the collector finds pointers.

use tenure::{Gc, GcCell, Mutator, Trace};

/// Shallow enough that a tree of any kind fits the nursery.
const DEPTH: u32 = 15;
pub const LEAVES: u64 = 1 << DEPTH;
pub const NODES: u64 = 2 * LEAVES - 1;

/// Scanned by its bitmap.
#[derive(Trace, Default)]
pub struct Struct<'gc> {
    pub left: GcCell<Option<Gc<'gc, Struct<'gc>>>>,
    pub right: GcCell<Option<Gc<'gc, Struct<'gc>>>>,
}

/// Scanned by a call to `trace`, as an interpreter's objects are.
#[derive(Trace)]
pub struct Pair<'gc>(Value<'gc>, Value<'gc>);

#[derive(Trace)]
enum Value<'gc> {
    Nil,
    Number(f64),
    Pair(Gc<'gc, Pair<'gc>>),
}

/// Keeps its pointers outside the heap, and has a destructor.
#[derive(Trace)]
pub struct Owner<'gc>(Vec<Gc<'gc, Owner<'gc>>>);

pub fn of_structs(mc: &Mutator) -> Gc<'_, Struct<'_>> {
    assert!(Struct::POINTERS.bitmap().is_some(), "the struct has no bitmap");
    build(DEPTH, &|children| {
        let [left, right] = children.map_or([None; 2], |children| children.map(Some)).map(GcCell::new);
        mc.alloc(Struct { left, right })
    })
}

pub fn of_pairs(mc: &Mutator) -> Gc<'_, Pair<'_>> {
    assert!(Pair::POINTERS.bitmap().is_none(), "the pair has a bitmap");
    build(DEPTH, &|children| match children {
        Some([left, right]) => mc.alloc(Pair(Value::Pair(left), Value::Pair(right))),
        None => mc.alloc(Pair(Value::Number(1.0), Value::Nil)),
    })
}

pub fn of_owners(mc: &Mutator) -> Gc<'_, Owner<'_>> {
    build(DEPTH, &|children| mc.alloc(Owner(children.map_or(Vec::new(), Vec::from))))
}

fn build<P>(depth: u32, node: &impl Fn(Option<[P; 2]>) -> P) -> P {
    node(depth.checked_sub(1).map(|below| [build(below, node), build(below, node)]))
}
