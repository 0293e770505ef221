// alloc_thin! does no pointer cast.
#![forbid(unsafe_code)]
use tenure::*;
fn f(mc: &Mutator) {
    alloc_thin!(mc, 1u8 => u64);
}
fn main() {}
