// No copy of a skipped field's type makes `trace` run a user's `DerefMut`. There are three.
#![forbid(unsafe_code)]
use retype::fickle;
use std::ops::{Deref, DerefMut};
use tenure::*;
struct Spy(u8);
impl Deref for Spy {
    type Target = u8;
    fn deref(&self) -> &u8 {
        &self.0
    }
}
impl DerefMut for Spy {
    fn deref_mut(&mut self) -> &mut u8 {
        panic!("this ran in a collection")
    }
}
#[derive(Trace)]
struct First(#[trace(skip)] fickle!(1 { u8 } { Spy }));
#[derive(Trace)]
struct Second(#[trace(skip)] fickle!(2 { u8 } { Spy }));
#[derive(Trace)]
struct Third(#[trace(skip)] fickle!(3 { u8 } { Spy }));
#[derive(Trace)]
struct NoSuchCopy(#[trace(skip)] fickle!(4 { u8 } { Spy }));
fn main() {}
