// A function cannot keep its argument's borrow.
#![forbid(unsafe_code)]
use tenure::*;
struct Text;
impl<'gc, 'a> Lend<'gc, 'a> for Text {
    type Argument = &'a str;
}
fn f(mc: &Mutator) {
    GcFn::<Borrowing<Text>, ()>::new_borrowing(mc, GcCell::new(""), |_, kept, text| kept.set(text));
}
fn main() {}
