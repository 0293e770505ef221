// A wide pointer to a trait object cannot be made thin, as its object has no vtable.
#![forbid(unsafe_code)]
use tenure::*;
trait Object: DynTrace {}
impl<T: Trace> Object for T {}
fn f(wide: Gc<'_, dyn Object>) {
    Gc::thin(wide);
}
fn main() {}
