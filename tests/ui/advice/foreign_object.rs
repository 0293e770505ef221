// `trace_dyn!` cannot be called for another crate's trait, so the error offers `skip` and `Leaf`.
#![forbid(unsafe_code)]
use tenure::*;

#[derive(Trace)]
struct S(Box<dyn std::io::Write>);
fn main() {}
