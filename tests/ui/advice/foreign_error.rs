// Another crate's error needs a `Leaf` to be a native's result.
#![forbid(unsafe_code)]
use tenure::*;

fn native(mc: &Mutator) {
    GcFn::<(), Result<u8, proc_macro2::LexError>>::new(mc, (), |_, _, _| Ok(1));
}
fn main() {}
