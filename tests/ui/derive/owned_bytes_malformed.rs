// `owned_bytes` takes one path, and belongs on a skipped field.
#![forbid(unsafe_code)]
use tenure::*;

#[derive(Trace)]
#[trace(owned_bytes = String::len)]
struct S {
    #[trace(owned_bytes = String::len)]
    traced: String,
    #[trace(skip, owned_bytes)]
    bare: String,
    #[trace(skip, owned_bytes = |text| text.len())]
    closure: String,
    #[trace(skip, owned_bytes = String::len, owned_bytes = String::len)]
    twice: String,
}
fn main() {}
