//! Enums packed into eight bytes.

#![forbid(unsafe_code)]

mod enums;
mod places;
mod round_trips;

use tenure::{Gc, GcCell, Pack, Packed, Trace};

#[derive(Clone, Copy, Debug, Default, Trace, Pack)]
enum Value<'gc> {
    #[default]
    Nil,
    Integer(i32),
    Float(f64),
    Boxed(Gc<'gc, u64>),
    Text(Gc<'gc, String>),
}

type Word<'gc> = Packed<Value<'gc>>;
type Slot<'gc> = GcCell<Word<'gc>>;
