// A future cannot be traced, with or without its `Pin`.
#![forbid(unsafe_code)]
use tenure::*;

#[derive(Trace)]
struct S<'gc>(std::pin::Pin<Box<dyn Future<Output = Gc<'gc, str>> + 'gc>>);
fn main() {}
