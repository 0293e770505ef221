// A skipped field holds a pointer. The book shows this error.
#![allow(unused)]
use tenure::{Gc, Trace};

// ANCHOR: mistake
#[derive(Trace)]
struct Cache<'gc> {
    #[trace(skip)]
    last: Option<Gc<'gc, str>>,
}
// ANCHOR_END: mistake

fn main() {}
