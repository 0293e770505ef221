// A Packed with pointers is not Send.
#![forbid(unsafe_code)]
use tenure::*;
#[derive(Clone, Copy, Trace, Pack)]
enum Value<'gc> {
    Boxed(Gc<'gc, u8>),
}
fn send(word: Packed<Value<'_>>) {
    std::thread::scope(|scope| _ = scope.spawn(move || _ = word.get()));
}
fn main() {}
