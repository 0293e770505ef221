// Sequence is sealed, even against a traced type, which a Thin can hold.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Trace)]
struct Mine;
impl Sequence for Mine {}
fn main() {}
