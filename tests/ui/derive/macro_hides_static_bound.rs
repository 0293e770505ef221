// A bound that a macro hides from the renaming does not let a skipped Gc be rebound.
#![forbid(unsafe_code)]
use tenure::*;
macro_rules! hidden {
    () => { Gc<'gc, u8> };
}
#[derive(Trace)]
#[trace(bound = hidden!(): 'static)]
struct S<'gc>(#[trace(skip)] hidden!());
fn main() {}
