// Only the real PhantomData is left out.
#![forbid(unsafe_code)]
use tenure::*;

struct PhantomData<T>(T);
#[derive(Trace)]
struct S<'gc>(PhantomData<Gc<'gc, u8>>);
fn main() {}
