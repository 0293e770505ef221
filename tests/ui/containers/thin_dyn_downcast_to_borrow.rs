// A cell of a `'static` borrow cannot come back as a cell of a shorter one.
#![forbid(unsafe_code)]
use tenure::*;
trait Object: DynTrace {}
impl<T: Trace> Object for T {}
fn f<'gc>(mc: &'gc Mutator, object: Gc<'gc, Thin<dyn Object>>, text: &'gc str) {
    Gc::downcast::<GcCell<&'gc str>>(object, mc).unwrap().set(text);
}
fn main() {}
