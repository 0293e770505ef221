// The function runs while objects are half moved, so its field cannot hold a pointer.
#![forbid(unsafe_code)]
use tenure::*;

#[derive(Trace)]
struct Text<'gc> {
    #[trace(skip, owned_bytes = length)]
    bytes: Gc<'gc, str>,
}

fn length(bytes: &Gc<str>) -> usize {
    bytes.len()
}
fn main() {}
