// The mode must admit the value of a thin trait object.
#![forbid(unsafe_code)]
use tenure::*;
trait Object: DynTrace {}
impl<T: Trace> Object for T {}
fn f(mc: &Mutator<Sendable>) {
    alloc_thin!(mc, std::rc::Rc::new(1u8) => dyn Object);
}
fn main() {}
