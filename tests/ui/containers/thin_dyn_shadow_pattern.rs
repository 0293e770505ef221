// A const named like alloc_thin!'s local cannot replace the pointer.
#![forbid(unsafe_code)]
use tenure::*;
trait Object: DynTrace {}
impl<T: Trace> Object for T {}
const pointer: *mut u8 = 8 as _;
fn f(mc: &Mutator) {
    alloc_thin!(mc, 1u8 => dyn Object);
}
fn main() {}
