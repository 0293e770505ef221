// The function may run on another thread, so its field must be `Sync`.
#![forbid(unsafe_code)]
use std::rc::Rc;
use tenure::*;

// ANCHOR: mistake
#[derive(Trace)]
struct Text {
    #[trace(skip, owned_bytes = length)]
    bytes: Rc<str>,
}
// ANCHOR_END: mistake

fn length(bytes: &Rc<str>) -> usize {
    bytes.len()
}
fn main() {}
