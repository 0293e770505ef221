// A pinned box lends no `&mut`, so a pointer in it cannot be updated.
#![forbid(unsafe_code)]
use tenure::*;

trait Task<'gc>: DynTrace {}
trace_dyn!(Task);
#[derive(Trace)]
struct S<'gc>(std::pin::Pin<Box<dyn Task<'gc>>>);
fn main() {}
