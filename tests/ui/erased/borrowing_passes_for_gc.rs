// A function cannot take the lifetime of the borrow for the GC lifetime.
#![forbid(unsafe_code)]
use tenure::*;
struct Pointer;
impl<'gc, 'a> Lend<'gc, 'a> for Pointer {
    type Argument = Gc<'a, u8>;
}
fn f<'gc>(mc: &'gc Mutator) -> GcFn<'gc, Borrowing<Pointer>, Gc<'gc, u8>> {
    GcFn::new_borrowing(mc, (), |_, _, pointer| pointer)
}
fn main() {}
