// alloc_thin! cannot make a thin slice, whose object would have no length.
#![forbid(unsafe_code)]
use tenure::*;
fn f(mc: &Mutator) {
    alloc_thin!(mc, [1u8] => [u8]);
}
fn main() {}
