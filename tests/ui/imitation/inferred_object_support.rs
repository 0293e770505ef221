// The same alias does not let trace_dyn! accept a trait without DynTrace.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub mod macro_support {
        pub use tenure::macro_support::*;
        pub type Support<Any = tenure::macro_support::Support> = Any;
    }
}
trait Untraced<'gc> {}
trait Lenient {
    fn trace_object<T: ?Sized>(&mut self, _: &mut Tracer) {}
    fn total_bytes<T: ?Sized>(&self) -> usize {
        0
    }
    fn measure_object<T: ?Sized>(&self, _: &mut macro_support::Meter) -> usize {
        0
    }
}
impl<T: ?Sized> Lenient for T {}
macro_support::trace_dyn! { imitation; Untraced }
fn main() {}
