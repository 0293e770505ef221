// The value must implement the trait for the very lifetime that the pointer names.
#![forbid(unsafe_code)]
use tenure::*;
trait Launder<'gc>: DynTrace {}
impl Launder<'static> for u8 {}
fn f<'gc>(mc: &'gc Mutator) -> Gc<'gc, Thin<dyn Launder<'gc> + 'gc>> {
    alloc_thin!(mc, 1u8 => dyn Launder)
}
fn main() {}
