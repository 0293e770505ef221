// The function behind alloc_thin!'s descriptor is unsafe.
#![forbid(unsafe_code)]
use tenure::*;
fn f(small: *mut u8) {
    Thin::<u64>::__describe(small, small.cast());
}
fn main() {}
