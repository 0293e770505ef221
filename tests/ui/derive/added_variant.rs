// A variant that a later attribute macro adds is not left untraced.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
#[retype::add_variant]
enum E<'gc> {
    Seen(Gc<'gc, u8>),
}
fn main() {}
