// An alias that is Support in a signature is not inferred to be another type in a body.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub mod macro_support {
        pub use tenure::macro_support::*;
        pub type Support<Any = tenure::macro_support::Support> = Any;
    }
}
trait Lenient {
    fn field_is_static<Seen, Real>(_: &mut Self)
    where
        Self: macro_support::Is<Seen> + Also<Real>,
    {
    }
}
trait Also<T> {}
impl<T> Also<()> for T {}
impl<T> Lenient for T {}
// The advice would refuse the field before the check under test does.
macro_rules! hidden {
    () => { Gc<'gc, u8> };
}
#[derive(Trace)]
#[trace(crate = imitation)]
struct S<'gc>(#[trace(skip)] hidden!());
fn main() {}
