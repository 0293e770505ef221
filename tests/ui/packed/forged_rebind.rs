// Hand-written variants cannot pass a borrow off as the GC lifetime.
#![forbid(unsafe_code)]
use tenure::*;
use tenure::macro_support::{HasVariants, Only, Repack};
#[derive(Clone, Copy, Trace)]
struct Forged<'gc>(Gc<'gc, u8>);
impl<'gc> HasVariants for Forged<'gc> {
    type Variants = Only<Gc<'gc, &'gc str>>;
}
impl<'new, 'gc> Repack<'new> for Forged<'gc> {
    type New = Forged<'new>;
    type Proof = ();
}
fn main() {}
