// Nor does the macro behind trace_dyn!, which can be given any path.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub mod __private {
        pub use tenure::__private::*;
        pub struct Support;
        impl Support {
            pub fn trace_object<T: ?Sized>(_: &mut T, _: &mut tenure::Tracer) {}
            pub fn total_bytes<T: ?Sized>(_: &T) -> usize { 0 }
            pub fn measure_object<T: ?Sized>(_: &T, _: &mut Meter) -> usize { 0 }
        }
    }
}
trait Untraced<'gc> {}
__private::trace_dyn! { imitation; Untraced }
fn main() {}
