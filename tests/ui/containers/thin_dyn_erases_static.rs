// A type whose pointers are `'static` cannot be erased, to come back with shorter ones.
#![forbid(unsafe_code)]
use tenure::*;
trait Object: DynTrace {}
impl<T: Trace> Object for T {}
#[derive(Trace)]
struct Slot<'gc>(GcCell<Option<Gc<'gc, u8>>>);
fn f<'gc>(mc: &'gc Mutator, slot: GcCell<Slot<'static>>) {
    alloc_thin!(mc, slot => dyn Object);
}
fn main() {}
