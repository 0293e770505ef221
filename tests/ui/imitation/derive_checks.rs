// Neither of the real traits takes its checks from elsewhere.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub mod __private {
        pub use tenure::__private::*;
        pub struct Support;
        impl Support {
            pub fn field_is_static<Seen, Real: Is<Seen>>(_: &mut Real) {}
            pub fn has_no_drop<T>() {}
            pub fn total_bytes<T: ?Sized>(_: &T) -> usize { 0 }
            pub fn skipped_bytes<T>(_: &T, _: &mut Meter) -> usize { 0 }
        }
    }
}
#[derive(Trace)]
#[trace(crate = imitation)]
struct S<'gc>(#[trace(skip)] Gc<'gc, u8>);
fn main() {}
