// A trait in scope does not replace a check.
#![forbid(unsafe_code)]
use tenure::*;
trait Lenient {
    fn field_is_static<Seen, Real: __private::Is<Seen>>(_: &mut Real) {}
}
impl Lenient for __private::Support {}
#[derive(Trace)]
struct S<'gc>(#[trace(skip)] Gc<'gc, u8>);
fn main() {}
