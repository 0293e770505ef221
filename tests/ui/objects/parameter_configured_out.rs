// A parameter that cfg removes does not come to mean a type that is not rebound.
#![forbid(unsafe_code)]
use tenure::*;
trait Object<'gc, T>: DynTrace {}
type T = &'static u8;
trace_dyn!(<#[cfg(any())] T: 'static> dyn Object<'gc, T>);
fn main() {}
