// A borrowing closure's captures cannot have `'static` for their GC lifetime.
#![forbid(unsafe_code)]
use tenure::*;
struct Text;
impl<'gc, 'a> Lend<'gc, 'a> for Text {
    type Argument = &'a str;
}
#[derive(Trace)]
struct Slot<'gc>(GcCell<Option<Gc<'gc, u8>>>);
fn f<'gc>(mc: &'gc Mutator, slot: Slot<'static>) {
    GcFn::<Borrowing<Text>, ()>::new_borrowing(mc, slot, |_, _, _| ());
}
fn main() {}
