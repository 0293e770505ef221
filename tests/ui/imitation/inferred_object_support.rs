// The same alias does not let trace_dyn! accept a trait without DynTrace.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub mod __private {
        pub use tenure::__private::*;
        pub type Support<Any = tenure::__private::Support> = Any;
    }
}
trait Untraced<'gc> {}
trait Lenient {
    fn trace_object<T: ?Sized>(&mut self, _: &mut Tracer) {}
    fn total_bytes<T: ?Sized>(&self) -> usize {
        0
    }
    fn measure_object<T: ?Sized>(&self, _: &mut __private::Meter) -> usize {
        0
    }
}
impl<T: ?Sized> Lenient for T {}
__private::trace_dyn! { imitation; Untraced }
fn main() {}
