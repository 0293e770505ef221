// A raw pointer and a brand can make a borrow, also if the pointer is skipped or behind an alias.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

type Address = Option<std::ptr::NonNull<u8>>;
#[derive(Trace)]
struct Plain<'a>(*const u8, PhantomData<&'a ()>);
#[derive(Trace)]
struct Aliased<'a>(Address, PhantomData<std::cell::Cell<&'a ()>>);
#[derive(Trace)]
struct Skipped<'a>(#[trace(skip)] (*mut u8, usize), PhantomData<&'a ()>);
fn main() {}
