// A type whose marker names a borrow is not `Trace`, or a trait object could hide that lifetime.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

#[derive(Trace)]
struct Held<T>(*const u8, PhantomData<T>);
#[derive(Trace)]
struct Made<T>(*const u8, PhantomData<fn() -> T>);
fn held<'a>(mc: &Mutator, view: Held<&'a [u8]>) {
    mc.alloc(view);
}
fn made<'a>(mc: &Mutator, view: Made<&'a [u8]>) {
    mc.alloc(view);
}
fn main() {}
