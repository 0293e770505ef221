// The marker cannot carry a lifetime, which rebinding would leave behind.
#![forbid(unsafe_code)]
use tenure::*;
struct Old<'old>(&'old ());
impl<'old, 'gc, 'a> Lend<'gc, 'a> for Old<'old> {
    type Argument = Gc<'old, u8>;
}
fn main() {}
