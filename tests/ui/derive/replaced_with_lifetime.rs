// A type that gains a lifetime after the derive does not escape the ban on Drop.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
#[retype::replace(struct S<'gc>(Gc<'gc, u8>);)]
struct S(u8);
impl Drop for S<'_> {
    fn drop(&mut self) {}
}
fn main() {}
