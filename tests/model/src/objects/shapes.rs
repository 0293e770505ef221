//! The type behind each [`Shape`].

use super::{
    Atomic, DynObject, Edge, Lent, Make, Object, Output, PackedEdge, Pair, Seed, ThinEdge, Value,
    cells::Frozen,
    parts::{Aligned, Row, Stamp, text},
};
use crate::{
    ledger::Tracker,
    mode::{AnyMutator, any_mode, unless_shared},
    program::{Recipe, Shape},
};
use std::collections::{BTreeMap, HashMap};
use tenure::{
    AnyGc, Borrowing, Gc, GcCell, GcFn, GcMap, GcMutex, GcOnceCell, GcOnceLock, GcRefCell, GcRwLock, GcVec, Trace,
    alloc_thin, unsize,
};

/// What an `AnyGc` hides.
pub type Hidden<'gc> = Row<Tracker, Atomic<'gc>, GcRwLock<Edge<'gc>>>;

type Bitmap<'gc> = Row<GcCell<ThinEdge<'gc>>, Stamp, GcCell<ThinEdge<'gc>>>;

/// Has pointers in the first word and in the last that a bitmap covers.
type FullBitmap<'gc> = Row<Atomic<'gc>, [Stamp; 62], Atomic<'gc>>;

const _: () = assert!(Pair::POINTERS.bitmap().is_some() && Bitmap::POINTERS.bitmap().is_some());
const _: () = assert!(size_of::<usize>() != 8 || matches!(FullBitmap::POINTERS.bitmap(), Some(0x8000_0000_0000_0001)));

/// Allocates an object, and says whether it was made pinned. A shape that the heap's mode does not
/// admit becomes the nearest one that it does.
pub fn make<'gc>(shape: Shape, pins: bool, seed: &Seed<'_, 'gc>) -> (Value<'gc>, bool) {
    let mc = seed.mc;
    macro_rules! sized {
        ($modes:ident, $type:ty) => {{
            let content = <$type>::make(seed);
            $modes!(mc => if pins { mc.alloc_pinned(content) } else { mc.alloc(content) })
        }};
    }
    macro_rules! object {
        ($modes:ident, $type:ty) => {
            Value::Object(unsize!(sized!($modes, $type) => DynObject<'gc>))
        };
    }
    macro_rules! slice {
        ($modes:ident) => {{
            let elements = Vec::make(seed);
            $modes!(mc => if pins { mc.alloc_pinned_slice(elements) } else { mc.alloc_slice(elements) })
        }};
    }
    // Up to seven times this covers every padding, and the largest is a large object.
    let new_text = || any_mode!(mc => mc.alloc_str(&text(seed.id, seed.elements * 9)));

    let value = match admitted(shape, mc) {
        Shape::ZeroSized => object!(any_mode, ()),
        Shape::PointerFree => object!(any_mode, Stamp),
        Shape::Resource => object!(any_mode, Tracker),
        Shape::Pair => Value::Pair(sized!(any_mode, Pair)),
        Shape::Bitmap => object!(unless_shared, Bitmap),
        Shape::FullBitmap => object!(any_mode, FullBitmap),
        Shape::Cells => object!(unless_shared, Row<Tracker, GcCell<Edge>, GcRefCell<Edge>>),
        Shape::Locks => object!(any_mode, Row<Tracker, GcMutex<ThinEdge>, GcRwLock<Edge>>),
        Shape::OnceCells => object!(unless_shared, Row<Stamp, [GcOnceCell<Value>; 3]>),
        Shape::OnceLocks => object!(any_mode, Row<Tracker, [GcOnceLock<Value>; 3]>),
        Shape::Frozen => object!(any_mode, Row<Frozen<ThinEdge>, Tracker, Frozen<ThinEdge>>),
        Shape::OverAligned => object!(any_mode, Aligned<Row<Tracker, Atomic>>),
        Shape::OverAlignedZeroSized => object!(any_mode, Aligned<()>),
        Shape::Medium => object!(any_mode, Row<Atomic, [Stamp; 500], GcRwLock<Edge>>),
        Shape::Large => object!(any_mode, Row<Tracker, [Stamp; Recipe::LARGE], Row<Atomic, GcRwLock<Edge>>>),
        Shape::Boxes => object!(any_mode, Row<Tracker, Box<Atomic>, Box<GcMutex<Edge>>>),
        Shape::BoxedTraitObject => {
            let AnyMutator::Local(mc) = mc else { unreachable!("only a local heap admits it") };
            let object = mc.alloc(Row::<Tracker, Box<DynObject>>::make(seed));
            return (Value::Object(unsize!(object => DynObject<'gc>)), false);
        }
        Shape::Buffers => object!(any_mode, Row<Tracker, Vec<Atomic>, Vec<Stamp>>),
        Shape::GrowingBuffer => object!(unless_shared, Row<Tracker, GcRefCell<Vec<GcCell<Edge>>>>),
        Shape::List => object!(unless_shared, Row<Tracker, GcRefCell<Vec<Edge>>>),
        Shape::Maps => object!(any_mode, Row<Tracker, BTreeMap<usize, GcRwLock<Edge>>, HashMap<usize, Atomic>>),
        Shape::GcVec => object!(unless_shared, Row<Tracker, GcVec<Edge>>),
        Shape::ThinGcVec => object!(unless_shared, Row<Stamp, GcVec<ThinEdge>>),
        Shape::Packed => object!(unless_shared, Row<GcCell<PackedEdge>, Atomic, [GcCell<PackedEdge>; 2]>),
        Shape::PackedLocks => object!(any_mode, Row<Tracker, GcMutex<PackedEdge>, Vec<GcRwLock<PackedEdge>>>),
        Shape::PackedGcVec => object!(unless_shared, Row<Stamp, GcVec<PackedEdge>>),
        Shape::GcMap => object!(unless_shared, Row<Tracker, GcMap<usize, Edge>>),
        Shape::ThinObject => {
            let content = Hidden::make(seed);
            return (Value::ThinObject(any_mode!(mc => alloc_thin!(mc, content => dyn Object))), false);
        }
        Shape::BorrowingClosure => {
            let AnyMutator::Local(mc) = mc else { unreachable!("its type names the mode") };
            let captures = (Tracker::make(seed), seed.filler);
            let closure = GcFn::<Borrowing<Output>, ()>::new_borrowing(mc, captures, |_, (_, filler), Lent(edge)| {
                *edge = filler.map(Value::Pair)
            });
            return (Value::BorrowingClosure(closure), false);
        }
        Shape::Any => {
            let hidden = sized!(any_mode, Hidden);
            Value::Any(any_mode!(mc => AnyGc::new(mc, hidden)))
        }
        Shape::Closure => {
            let AnyMutator::Local(mc) = mc else { unreachable!("its type names the mode") };
            let captures = (Tracker::make(seed), seed.filler);
            return (Value::Closure(GcFn::new(mc, captures, |_, (_, filler), ()| filler.map(Value::Pair))), false);
        }
        Shape::Text => return (Value::Text(new_text()), false),
        Shape::ThinText => return (Value::ThinText(Gc::thin(new_text())), false),
        Shape::PointerFreeSlice => Value::PointerFreeSlice(slice!(any_mode)),
        Shape::CellSlice => Value::CellSlice(slice!(unless_shared)),
        Shape::BitmapSlice => Value::BitmapSlice(slice!(any_mode)),
        Shape::ThinSlice => Value::ThinSlice(Gc::thin(slice!(any_mode))),
        Shape::Tail => {
            let (head, tail) = (Row::make(seed), Vec::make(seed));
            return (Value::Tail(Gc::thin(any_mode!(mc => mc.alloc_with_tail(head, tail)))), false);
        }
    };
    (value, pins)
}

fn admitted(shape: Shape, mc: AnyMutator<'_>) -> Shape {
    match (shape, mc) {
        (_, AnyMutator::Local(_)) => shape,
        (Shape::BoxedTraitObject, _) => Shape::Boxes,
        (Shape::Closure | Shape::BorrowingClosure, _) => Shape::Frozen,
        (_, AnyMutator::Sendable(_)) => shape,
        (Shape::Bitmap, _) => Shape::Pair,
        (Shape::Cells, _) => Shape::Locks,
        (Shape::OnceCells, _) => Shape::OnceLocks,
        (Shape::GrowingBuffer | Shape::List, _) => Shape::Buffers,
        (Shape::GcVec | Shape::CellSlice, _) => Shape::Tail,
        (Shape::Packed | Shape::PackedGcVec, _) => Shape::PackedLocks,
        (Shape::GcMap, _) => Shape::Maps,
        (Shape::ThinGcVec, _) => Shape::ThinSlice,
        _ => shape,
    }
}
