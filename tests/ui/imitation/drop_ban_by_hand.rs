// The ban on Drop cannot be claimed for a type that has it.
#![forbid(unsafe_code)]
use tenure::*;
struct S<'gc>(Gc<'gc, u8>);
impl macro_support::TypeThatCanHoldGcMustNotImplementDrop for S<'_> {
    type Destructor = ();
}
impl Drop for S<'_> {
    fn drop(&mut self) {}
}
fn main() {}
