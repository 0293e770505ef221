// The type given to alloc_thin! is not in an unsafe block.
#![forbid(unsafe_code)]
use tenure::*;
fn f(mc: &Mutator) {
    alloc_thin!(mc, [1u8] => [u8; 0usize.unchecked_add(1)]);
}
fn main() {}
