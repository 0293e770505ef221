// A downcast cannot give pointers a longer lifetime.
#![forbid(unsafe_code)]
use tenure::*;
trait Object: DynTrace {}
impl<T: Trace> Object for T {}
#[derive(Trace)]
struct Slot<'gc>(GcCell<Option<Gc<'gc, u8>>>);
fn f<'gc>(mc: &'gc Mutator, object: Gc<'gc, Thin<dyn Object>>) -> Option<Gc<'static, u8>> {
    Gc::downcast::<Slot<'static>>(object, mc)?.0.get()
}
fn main() {}
