// A function cannot return its argument's borrow.
#![forbid(unsafe_code)]
use tenure::*;
struct Text;
impl<'gc, 'a> Lend<'gc, 'a> for Text {
    type Argument = &'a str;
}
fn f(mc: &Mutator) {
    GcFn::<Borrowing<Text>, &str>::new_borrowing(mc, (), |_, _, text| text);
}
fn main() {}
