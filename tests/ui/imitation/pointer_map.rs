// A type that has its own NONE does not pass for PointerMap.
#![forbid(unsafe_code)]
use tenure::*;
mod imitation {
    pub use tenure::*;
    pub struct PointerMap;
    impl PointerMap {
        pub const NONE: tenure::PointerMap = tenure::PointerMap::NONE;
        pub const TRACED: tenure::PointerMap = tenure::PointerMap::NONE;
    }
}
trait Obj<'gc>: DynTrace {}
macro_support::trace_dyn! { imitation; Obj }
fn main() {}
