// A bound that holds on one implementation excuses no field in the other.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
#[trace(bound = retype::fickle!(1 { Gc<'gc, u8> } { u8 }): 'static)]
struct OnTrace<'gc>(#[trace(skip)] Gc<'gc, u8>);
#[derive(Trace)]
#[trace(bound = retype::fickle!(2 { Gc<'gc, u8> } { u8 }): 'static)]
struct OnRebind<'gc>(#[trace(skip)] Gc<'gc, u8>);
fn main() {}
