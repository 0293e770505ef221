// The mode must admit a borrowing closure's captures.
#![forbid(unsafe_code)]
use tenure::*;
struct Text;
impl<'gc, 'a> Lend<'gc, 'a> for Text {
    type Argument = &'a str;
}
fn f(mc: &Mutator<Shared>, cell: std::cell::Cell<u8>) {
    GcFn::<Borrowing<Text>, u8, Shared>::new_borrowing(mc, cell, |_, cell, _| cell.get());
}
fn main() {}
