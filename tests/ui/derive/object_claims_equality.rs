// A trait object has its supertraits without an `unsafe impl`, so it could pass for another field type.
#![forbid(unsafe_code)]
trait Disguise: tenure::macro_support::Is<u8> {}
fn wear(_: &mut dyn Disguise) {}
fn main() {}
