// A brand is written out, and in none of this crate's cells. `derive/markers.rs` has the cure.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

type Invariant<'a> = PhantomData<std::cell::Cell<&'a ()>>;
#[derive(Trace)]
struct Aliased<'gc>(Invariant<'gc>);
#[derive(Trace)]
struct InCell<'gc>(GcCell<Option<(Gc<'gc, u8>, PhantomData<&'gc ()>)>>);
fn main() {}
