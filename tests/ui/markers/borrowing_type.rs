// A type that is not `Trace` may borrow.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

#[derive(Trace)]
struct Items<'gc, T>(PhantomData<std::slice::Iter<'gc, T>>);
#[derive(Trace)]
struct Guard<'gc>(PhantomData<std::cell::Ref<'gc, u8>>);
fn main() {}
