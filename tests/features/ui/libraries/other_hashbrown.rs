// Another version's table is another type. The error names the version that works.
#![forbid(unsafe_code)]
use tenure::*;

#[derive(Trace)]
struct S<'gc>(hashbrown_old::HashTable<Gc<'gc, str>>);
fn main() {}
