// An unrooted thin trait object does not outlast a collection.
#![forbid(unsafe_code)]
use tenure::*;
trait Object: DynTrace {}
impl<T: Trace> Object for T {}
fn f(mc: &mut Mutator) {
    let object = alloc_thin!(mc, 1u8 => dyn Object);
    mc.collect();
    Gc::wide(object);
}
fn main() {}
