// Whichever copy of a traced field's type differs from the others, the type is refused. There are four.
#![forbid(unsafe_code)]
use retype::fickle;
use tenure::*;
#[derive(Trace)]
struct First<'gc>(fickle!(1 { u8 } { Gc<'gc, u8> }), Gc<'gc, ()>);
#[derive(Trace)]
struct Second<'gc>(fickle!(2 { u8 } { Gc<'gc, u8> }), Gc<'gc, ()>);
#[derive(Trace)]
struct Third<'gc>(fickle!(3 { u8 } { Gc<'gc, u8> }), Gc<'gc, ()>);
#[derive(Trace)]
struct Fourth<'gc>(fickle!(4 { u8 } { Gc<'gc, u8> }), Gc<'gc, ()>);
#[derive(Trace)]
struct NoSuchCopy<'gc>(fickle!(5 { u8 } { Gc<'gc, u8> }), Gc<'gc, ()>);
fn main() {}
