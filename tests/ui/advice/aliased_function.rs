// The derive cannot see a function behind an alias in a container. `derive/functions.rs` has the cure.
#![forbid(unsafe_code)]
use tenure::*;

type Native = fn(&str) -> u8;
#[derive(Trace)]
struct Alone(Vec<Native>);
#[derive(Trace)]
struct Named<'gc>(Vec<(Gc<'gc, str>, Native)>);
fn main() {}
