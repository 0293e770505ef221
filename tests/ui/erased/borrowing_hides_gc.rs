// A borrowing function cannot capture a Gc, which would not be traced.
#![forbid(unsafe_code)]
use tenure::*;
struct Text;
impl<'gc, 'a> Lend<'gc, 'a> for Text {
    type Argument = &'a str;
}
fn f<'gc>(mc: &'gc Mutator, hidden: Gc<'gc, u8>) {
    GcFn::<Borrowing<Text>, u8>::new_borrowing(mc, (), move |_, _, _| *hidden);
}
fn main() {}
