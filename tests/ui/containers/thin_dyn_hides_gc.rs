// A value that holds a Gc cannot become a `'static` trait object.
#![forbid(unsafe_code)]
use tenure::*;
trait Object: DynTrace {}
impl<T: Trace> Object for T {}
fn f<'gc>(mc: &'gc Mutator) -> Gc<'gc, Thin<dyn Object + 'static>> {
    alloc_thin!(mc, mc.alloc(1u8) => dyn Object)
}
fn main() {}
