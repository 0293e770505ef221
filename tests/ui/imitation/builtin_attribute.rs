// A macro cannot rewrite the expansion by taking the name of one of its attributes.
#![forbid(unsafe_code)]
use retype::replace as inline;
use tenure::*;
trait Object<'gc>: DynTrace {}
trace_dyn!(Object);
fn main() {}
