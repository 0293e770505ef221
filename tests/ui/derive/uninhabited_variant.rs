// A variant that cannot exist does not switch off the checks of the others.
#![forbid(unsafe_code)]
use tenure::*;
// The advice would refuse the field before the check under test does.
macro_rules! hidden {
    () => { Gc<'gc, u8> };
}
#[derive(Trace)]
enum E<'gc> {
    Never(std::convert::Infallible),
    Hidden(#[trace(skip)] hidden!()),
}
fn main() {}
