//! A type cannot take a codec that is not made for it, such as one that would leave its pointers unlinked.

use tenure::{Gc, Persist, Trace};

#[derive(Trace)]
struct Mine<'gc>(Gc<'gc, str>);

impl<'gc> Persist<'gc> for Mine<'gc> {
    type __Codec = <u8 as Persist<'gc>>::__Codec;
}

fn main() {}
