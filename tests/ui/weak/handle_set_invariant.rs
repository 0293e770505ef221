// A set is invariant in the GC lifetime, and a token in its target.
#![forbid(unsafe_code)]
use tenure::*;
fn shorter<'long: 'short, 'short>(set: HandleSet<'long>) -> HandleSet<'short> {
    set
}
fn token<'a>(token: HandleToken<&'static u8>) -> HandleToken<&'a u8> {
    token
}
fn main() {}
