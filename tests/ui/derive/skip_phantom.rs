// A marker with the lifetime needs no `skip`, and cannot have one.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
struct S<'a>(#[trace(skip)] std::marker::PhantomData<&'a u8>);
fn main() {}
