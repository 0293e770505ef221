// A trait in scope does not replace a check.
#![forbid(unsafe_code)]
use tenure::*;
trait Lenient {
    fn field_is_static<Seen, Real: macro_support::Is<Seen>>(_: &mut Real) {}
}
impl Lenient for macro_support::Support {}
// The advice would refuse the field before the check under test does.
macro_rules! hidden {
    () => { Gc<'gc, u8> };
}
#[derive(Trace)]
struct S<'gc>(#[trace(skip)] hidden!());
fn main() {}
