// A skipped field holds no pointer, whatever its type is called.
#![forbid(unsafe_code)]
use tenure::*;

struct Foreign<T>(T);
type Text<'gc> = Gc<'gc, str>;
#[derive(Trace)]
struct S<'gc>(#[trace(skip)] Foreign<Text<'gc>>);
fn main() {}
