// What a plan leaves out must be 'static, also where a macro keeps the advice from seeing the lifetime.
#![forbid(unsafe_code)]
use tenure::*;

macro_rules! text {
    () => { Gc<'gc, str> };
}
#[derive(Trace)]
struct Function<'gc>(Vec<fn(text!()) -> &'static str>);
fn main() {}
