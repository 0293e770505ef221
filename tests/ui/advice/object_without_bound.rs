// A trait object in a field needs `+ 'gc`.
#![forbid(unsafe_code)]
use tenure::*;

trait Task<'gc>: DynTrace {}
trace_dyn!(Task);
#[derive(Trace)]
struct S<'gc>(Vec<Box<dyn Task<'gc>>>);
fn main() {}
