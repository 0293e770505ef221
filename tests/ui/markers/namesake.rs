// std's `Vec` would not need `T: Trace` here, so the derive does not ask for it. `derive/namesakes.rs` has the cure.
#![forbid(unsafe_code)]
use tenure::*;

#[derive(Trace)]
struct Vec<T>(T);
#[derive(Trace)]
struct S<'gc, T: 'static>(Vec<(Gc<'gc, u8>, std::marker::PhantomData<T>)>);
fn main() {}
