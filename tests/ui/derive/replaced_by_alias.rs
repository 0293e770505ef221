// The ban on Drop is on whatever the type's name comes to mean.
#![forbid(unsafe_code)]
use tenure::*;
struct Real<'gc>(Gc<'gc, u8>);
impl Drop for Real<'_> {
    fn drop(&mut self) {}
}
#[derive(Trace)]
#[retype::replace(type S<'gc> = Real<'gc>;)]
struct S<'gc>(Gc<'gc, u8>);
fn main() {}
