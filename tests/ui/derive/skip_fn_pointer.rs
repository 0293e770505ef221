// A fn pointer tied to 'gc cannot be skipped (it could launder a lifetime).
#![forbid(unsafe_code)]
use tenure::*;
// The advice would refuse the field before the check under test does.
macro_rules! hidden {
    () => { fn(&'gc str) -> &'static str };
}
#[derive(Trace)]
struct S<'gc>(#[trace(skip)] hidden!());
fn main() {}
