// A lenient Erase does not let a trait object's parameter keep the old lifetime.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub trait Erase {
        type Erased;
    }
    impl<T> Erase for T {
        type Erased = ();
    }
}
trait Launder<'gc, T>: DynTrace {}
macro_support::trace_dyn! { imitation; <T> dyn Launder<'gc, T> }
fn main() {}
