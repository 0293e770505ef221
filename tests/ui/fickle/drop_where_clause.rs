// A where clause that is false only on the ban on Drop does not lift it.
#![forbid(unsafe_code)]
use tenure::*;
trait Holds {}
struct True;
struct False;
impl Holds for True {}
#[derive(Trace)]
struct S<'gc>(Gc<'gc, u8>)
where
    for<'any> retype::fickle!(3 { False } { True }): Holds,
    // Without this, rustc cannot choose between the ban's two implementations.
    retype::fickle!(3 { S<'gc> } { Vec<u8> }): macro_support::TypeThatCanHoldGcMustNotImplementDrop;
impl Drop for S<'_> {
    fn drop(&mut self) {}
}
fn main() {}
