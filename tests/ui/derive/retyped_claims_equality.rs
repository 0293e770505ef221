// Safe code cannot vouch that a field's real type is the one that the derive saw.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
struct String;
type Later = String;
impl macro_support::Is<Later> for Gc<'_, String> {}
#[derive(Trace)]
#[retype::retype]
struct S<'gc> {
    hidden: Later,
}
fn main() {}
