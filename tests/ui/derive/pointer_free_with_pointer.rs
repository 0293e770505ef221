// A pointer is not PointerFree, even under a static lifetime.
#![forbid(unsafe_code)]
use tenure::*;

fn payload<T: PointerFree>() {}
fn pointer() {
    payload::<Gc<'static, u8>>();
}
fn main() {}
