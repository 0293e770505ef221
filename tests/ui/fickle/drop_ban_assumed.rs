// A bound that assumes the ban on Drop leaves a type with Drop without Trace.
#![forbid(unsafe_code)]
use tenure::macro_support::TypeThatCanHoldGcMustNotImplementDrop as Ban;
use tenure::*;
trait Holds {}
struct True;
struct False;
impl Holds for True {}
#[derive(Trace)]
#[trace(bound = Self: Ban<Destructor = ()>)]
struct S<'gc>(Gc<'gc, u8>)
where
    for<'any> retype::fickle!(3 { False } { True }): Holds,
    // Without this, rustc cannot choose between the ban's two implementations.
    retype::fickle!(3 { S<'gc> } { Vec<u8> }): macro_support::TypeThatCanHoldGcMustNotImplementDrop;
impl Drop for S<'_> {
    fn drop(&mut self) {}
}
fn traced<T: Trace>() {}
fn main() {
    traced::<S>();
}
