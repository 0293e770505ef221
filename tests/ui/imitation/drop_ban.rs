// The ban on Drop does not come from the crate's path, or from whatever is called `core`.
#![forbid(unsafe_code)]
use tenure::*;
extern crate self as core;
pub mod ops {
    pub trait Drop {}
}
mod imitation {
    pub use tenure::*;
    pub mod macro_support {
        pub use tenure::macro_support::*;
        pub trait TypeThatCanHoldGcMustNotImplementDrop {
            type Destructor;
        }
    }
}
#[derive(Trace)]
#[trace(crate = imitation)]
struct S<'gc>(Gc<'gc, u8>);
impl Drop for S<'_> {
    fn drop(&mut self) {}
}
fn main() {}
