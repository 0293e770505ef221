// A closure object cannot have the GC lifetime.
#![forbid(unsafe_code)]
use tenure::*;

#[derive(Trace)]
struct S<'gc>(Box<dyn Fn(&str) + 'gc>);
fn main() {}
