// The function is safe, and takes the field itself, for no longer than the call.
use tenure::*;

#[derive(Trace)]
struct S {
    #[trace(skip, owned_bytes = is_unsafe)]
    first: String,
    #[trace(skip, owned_bytes = keeps)]
    second: String,
    #[trace(skip, owned_bytes = str::len)]
    third: String,
}

unsafe fn is_unsafe(_: &String) -> usize {
    0
}

fn keeps(_: &'static String) -> usize {
    0
}
fn main() {}
