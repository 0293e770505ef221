// A bound that holds on one implementation excuses no field in the other.
#![forbid(unsafe_code)]
use tenure::*;
// The advice would refuse the field before the check under test does.
macro_rules! hidden {
    () => { Gc<'gc, u8> };
}
#[derive(Trace)]
#[trace(bound = retype::fickle!(1 { Gc<'gc, u8> } { u8 }): 'static)]
struct OnTrace<'gc>(#[trace(skip)] hidden!());
#[derive(Trace)]
#[trace(bound = retype::fickle!(2 { Gc<'gc, u8> } { u8 }): 'static)]
struct OnRebind<'gc>(#[trace(skip)] hidden!());
fn main() {}
