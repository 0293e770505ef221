// Neither of the real traits takes its checks from elsewhere.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub mod macro_support {
        pub use tenure::macro_support::*;
        pub struct Support;
        impl Support {
            pub fn field_is_static<Seen, Real: Is<Seen>>(_: &mut Real) {}
            pub fn has_no_drop<T>() {}
            pub fn total_bytes<T: ?Sized>(_: &T) -> usize { 0 }
            pub fn skipped_bytes<T>(_: &T, _: &mut Meter) -> usize { 0 }
        }
    }
}
// The advice would refuse the field before the check under test does.
macro_rules! hidden {
    () => { Gc<'gc, u8> };
}
#[derive(Trace)]
#[trace(crate = imitation)]
struct S<'gc>(#[trace(skip)] hidden!());
fn main() {}
