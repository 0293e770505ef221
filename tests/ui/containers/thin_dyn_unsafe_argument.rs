// The expressions given to alloc_thin! are not in an unsafe block.
#![forbid(unsafe_code)]
use tenure::*;
trait Object: DynTrace {}
impl<T: Trace> Object for T {}
fn f(mc: &Mutator) {
    alloc_thin!(mc, std::mem::zeroed::<Gc<u8>>() => dyn Object);
}
fn main() {}
