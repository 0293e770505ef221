// The function runs while objects are half moved, so its field cannot hold a pointer.
#![forbid(unsafe_code)]
use tenure::*;

// The advice would refuse the field before the check under test does.
macro_rules! hidden {
    () => { Gc<'gc, str> };
}
#[derive(Trace)]
struct Text<'gc> {
    #[trace(skip, owned_bytes = length)]
    bytes: hidden!(),
}

fn length(bytes: &Gc<str>) -> usize {
    bytes.len()
}
fn main() {}
