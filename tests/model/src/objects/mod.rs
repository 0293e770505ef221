//! The real objects. To the driver each is a row of slots, and some data that follows from its id.

mod cells;
mod parts;
mod shapes;

pub use shapes::make;

use crate::{graph::Id, ledger::Ledger, ledger::Tracker, mode::AnyMutator};
use parts::{Row, Stamp};
use shapes::Hidden;
use std::{
    borrow::Borrow,
    cell::Cell,
    hash::{BuildHasherDefault, DefaultHasher, Hash, Hasher},
};
use tenure::{
    AnyGc, AtomicGc, Borrowing, DynTrace, FinalizationQueue, Gc, GcCell, GcFn, GcMutex, Lend, Pack, Packed, Thin,
    Trace, Weak, WeakMap, WeakSet, WithTail, trace_dyn,
};

/// A pointer to any object.
#[derive(Clone, Copy, Trace)]
pub enum Value<'gc> {
    Pair(Gc<'gc, Pair<'gc>>),
    Object(Gc<'gc, DynObject<'gc>>),
    Any(AnyGc<'gc>),
    Closure(GcFn<'gc, (), Edge<'gc>>),
    ThinObject(Gc<'gc, Thin<DynObject<'gc>>>),
    BorrowingClosure(GcFn<'gc, Borrowing<Output>, ()>),
    Text(Gc<'gc, str>),
    ThinText(Gc<'gc, Thin<str>>),
    PointerFreeSlice(Gc<'gc, [Stamp]>),
    CellSlice(Gc<'gc, [GcCell<Edge<'gc>>]>),
    BitmapSlice(Gc<'gc, [Row<Atomic<'gc>, Stamp, Atomic<'gc>>]>),
    ThinSlice(Gc<'gc, Thin<[Atomic<'gc>]>>),
    Tail(Gc<'gc, Thin<Tailed<'gc>>>),
    Weak(Weak<'gc, DynObject<'gc>>),
    Set(WeakSet<'gc, Pair<'gc>, BuildHasherDefault<DefaultHasher>>),
    Map(WeakMap<'gc, DynObject<'gc>, Held<'gc>>),
    Queue(FinalizationQueue<'gc, DynObject<'gc>, Held<'gc>>),
}

type Tailed<'gc> = WithTail<Row<Tracker, Atomic<'gc>>, GcMutex<Edge<'gc>>>;

pub type Edge<'gc> = Option<Value<'gc>>;

/// An edge of one word, which a bitmap can describe. It reaches other shapes through a pair.
pub type ThinEdge<'gc> = Option<Gc<'gc, Pair<'gc>>>;

/// A thin edge that may be a number instead.
pub type PackedEdge<'gc> = Packed<Word<'gc>>;

#[derive(Clone, Copy, Default, Trace, Pack)]
pub enum Word<'gc> {
    #[default]
    Nil,
    Float(f64),
    Even(Gc<'gc, Pair<'gc>>),
    Odd(Gc<'gc, Pair<'gc>>),
}

/// Where a borrowing closure puts its edge.
pub struct Output;

impl<'gc, 'a> Lend<'gc, 'a> for Output {
    type Argument = Lent<'gc, 'a>;
}

pub struct Lent<'gc, 'a>(&'a mut Edge<'gc>);

pub type Atomic<'gc> = AtomicGc<'gc, Pair<'gc>>;

pub type DynObject<'gc> = dyn Object<'gc> + 'gc;

/// The value of a map's entry or of a registration.
#[derive(Trace)]
pub struct Held<'gc> {
    /// The key's id, or the registration's serial number.
    pub tag: usize,
    pub edge: Edge<'gc>,
}

pub trait Slots<'gc> {
    fn count(&self) -> usize {
        0
    }

    /// Whether the slot takes only pairs.
    fn is_thin(&self, _slot: usize) -> bool {
        false
    }

    fn load(&self, slot: usize) -> Edge<'gc> {
        unreachable!("there is no slot {slot}")
    }

    /// Returns false if the slot cannot change.
    fn store(&self, _slot: usize, _write: Write<'gc>) -> bool {
        false
    }

    /// Whether all that is not a pointer is as it was made for the object `id`.
    fn has_data_of(&self, _id: Id) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
pub struct Write<'gc> {
    pub mc: AnyMutator<'gc>,
    pub edge: Edge<'gc>,
    pub method: u8,
}

pub trait Object<'gc>: Slots<'gc> + DynTrace {}
trace_dyn!(Object);

impl<'gc, T: Slots<'gc> + Trace> Object<'gc> for T {}

/// What each part of a new object is made from.
pub struct Seed<'a, 'gc> {
    pub mc: AnyMutator<'gc>,
    pub id: Id,
    pub elements: usize,
    pub filler: ThinEdge<'gc>,
    pub ledger: &'a Ledger,
    /// How many trackers the parts have made.
    pub trackers: Cell<usize>,
}

trait Make<'gc> {
    fn make(seed: &Seed<'_, 'gc>) -> Self;
}

/// A bitmap object that every mode admits and every slot takes. Its middle slot takes any value.
#[derive(Trace)]
pub struct Pair<'gc> {
    pub id: Id,
    slots: Row<Atomic<'gc>, AtomicGc<'gc, Value<'gc>>, Atomic<'gc>>,
}

impl Pair<'_> {
    pub const WIDE_SLOT: usize = 1;
}

// A weak set finds a pair by its id.
impl Borrow<Id> for Pair<'_> {
    fn borrow(&self) -> &Id {
        &self.id
    }
}

impl Hash for Pair<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl PartialEq for Pair<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Pair<'_> {}

/// Evaluates an expression on the `Gc` in a value, of whatever type. Weak tables do not show theirs.
macro_rules! with_pointer {
    ($value:expr, $pointer:ident => $body:expr) => {{
        use $crate::objects::Value::*;
        with_pointer!($value, $pointer => $body;
            Pair Object Text ThinText PointerFreeSlice CellSlice BitmapSlice ThinSlice Tail ThinObject;
            Any Closure BorrowingClosure)
    }};
    ($value:expr, $pointer:ident => $body:expr; $($plain:ident)*; $($erased:ident)*) => {
        match $value {
            $($plain($pointer) => Some($body),)*
            $($erased(erased) => {
                let $pointer = erased.identity();
                Some($body)
            })*
            _ => None,
        }
    };
}

pub(crate) use with_pointer;

impl<'gc> Value<'gc> {
    pub fn address(self) -> Option<usize> {
        with_pointer!(self, pointer => Gc::as_ptr(pointer).addr())
    }

    pub fn identity_hash(self) -> Option<u64> {
        with_pointer!(self, pointer => Gc::identity_hash(pointer))
    }

    /// The size that the pointer's length or vtable gives.
    pub fn bytes(self) -> usize {
        match self {
            Self::ThinText(text) => text.len(),
            Self::ThinSlice(slice) => size_of_val(&*Gc::wide(slice)),
            Self::ThinObject(object) => size_of_val(&*Gc::wide(object)),
            Self::Tail(tail) => size_of_val(&*Gc::wide(tail)),
            _ => with_pointer!(self, pointer => size_of_val(&*pointer)).unwrap_or(0),
        }
    }

    pub fn is_aligned(self) -> bool {
        with_pointer!(self, pointer => Gc::as_ptr(pointer).addr().is_multiple_of(align_of_val(&*pointer)))
            .unwrap_or(true)
    }

    pub fn with_slots<R>(self, mc: AnyMutator<'gc>, body: impl FnOnce(&dyn Slots<'gc>) -> R) -> R {
        match (self, mc) {
            (Self::Pair(pair), _) => body(&*pair),
            (Self::Object(object), _) => body(&*object),
            (Self::Any(any), _) => body(&*any.downcast::<Hidden>().expect("the type is the one that was hidden")),
            (Self::Closure(closure), AnyMutator::Local(mc)) => body(&cells::Frozen(closure.call(mc, &mut ()))),
            (Self::ThinObject(object), _) => body(&*Gc::wide(object)),
            (Self::BorrowingClosure(closure), AnyMutator::Local(mc)) => {
                let mut edge = None;
                closure.call_borrowing(mc, Lent(&mut edge));
                body(&cells::Frozen(edge))
            }
            (Self::Text(text), _) => body(&text),
            (Self::ThinText(text), _) => body(&Gc::wide(text)),
            (Self::PointerFreeSlice(slice), _) => body(&slice),
            (Self::CellSlice(slice), _) => body(&slice),
            (Self::BitmapSlice(slice), _) => body(&slice),
            (Self::ThinSlice(slice), _) => body(&Gc::wide(slice)),
            (Self::Tail(tail), _) => body(&Gc::wide(tail)),
            _ => body(&()),
        }
    }
}
