// A probe that never returns does not put the checks after it out of the borrow checker's reach.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub mod macro_support {
        pub use tenure::macro_support::*;
        pub trait Returns {
            type Output;
        }
        impl<T> Returns for fn() -> T {
            type Output = T;
        }
        pub struct Probe<A, B>(A, B);
        impl<A, B> Probe<A, B> {
            pub const check: <fn() -> ! as Returns>::Output = panic!();
        }
    }
}
use tenure::GcCell as Cell;
// The advice would refuse the field before the check under test does.
macro_rules! hidden {
    () => { Gc<'gc, u8> };
}
#[derive(Trace)]
#[trace(crate = imitation)]
struct S<'gc>(Cell<Gc<'gc, u8>>, #[trace(skip)] hidden!());
fn main() {}
