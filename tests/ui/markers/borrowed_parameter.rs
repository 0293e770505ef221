// The marker's error comes before that about the `T: 'gc` which it implies.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

#[derive(Trace)]
struct Lent<'gc, T>(PhantomData<fn() -> &'gc T>);
fn main() {}
