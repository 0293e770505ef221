// Nor does the macro behind trace_dyn!, which can be given any path.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub mod macro_support {
        pub use tenure::macro_support::*;
        pub struct Support;
        impl Support {
            pub fn trace_object<T: ?Sized>(_: &mut T, _: &mut tenure::Tracer) {}
            pub fn total_bytes<T: ?Sized>(_: &T) -> usize { 0 }
            pub fn measure_object<T: ?Sized>(_: &T, _: &mut Meter) -> usize { 0 }
        }
    }
}
trait Untraced<'gc> {}
macro_support::trace_dyn! { imitation; Untraced }
fn main() {}
