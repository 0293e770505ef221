// The real type decides, whatever an alias makes it look like.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

type Bytes<'a> = &'a [u8];
type Cell<T> = Option<T>;
#[derive(Trace)]
struct Aliased<'gc>(PhantomData<Bytes<'gc>>);
#[derive(Trace)]
struct Shadowed<'gc>(PhantomData<Cell<Bytes<'gc>>>);
fn main() {}
