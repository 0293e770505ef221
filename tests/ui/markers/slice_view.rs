// A root would extend the borrow that the marker stands for.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

#[derive(Trace)]
struct Bytes<'a>(*const u8, usize, PhantomData<&'a [u8]>);
fn main() {}
