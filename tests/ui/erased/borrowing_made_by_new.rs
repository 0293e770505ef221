// A borrowing closure cannot be made with the entry of a plain one.
#![forbid(unsafe_code)]
use tenure::*;
struct Text;
impl<'gc, 'a> Lend<'gc, 'a> for Text {
    type Argument = &'a str;
}
fn f(mc: &Mutator) {
    GcFn::<Borrowing<Text>, ()>::new(mc, (), |_, _, _| ());
}
fn main() {}
