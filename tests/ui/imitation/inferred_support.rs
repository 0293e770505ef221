// An alias that is Support in a signature is not inferred to be another type in a body.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub mod __private {
        pub use tenure::__private::*;
        pub type Support<Any = tenure::__private::Support> = Any;
    }
}
trait Lenient {
    fn field_is_static<Seen, Real>(_: &mut Self)
    where
        Self: __private::Is<Seen> + Also<Real>,
    {
    }
}
trait Also<T> {}
impl<T> Also<()> for T {}
impl<T> Lenient for T {}
#[derive(Trace)]
#[trace(crate = imitation)]
struct S<'gc>(#[trace(skip)] Gc<'gc, u8>);
fn main() {}
