// A set cannot turn dyn Trait<'static> into dyn Trait<'gc>.
#![forbid(unsafe_code)]
use tenure::*;
trait Launder<'gc>: DynTrace {
    fn launder(&self, s: &'gc str) -> &'static str;
}
trace_dyn!(Launder);
impl Launder<'static> for u8 {
    fn launder(&self, s: &'static str) -> &'static str {
        s
    }
}
fn main() {
    Heap::new().enter(|mc| {
        HandleSet::new(mc).insert(mc, unsize!(mc.alloc(0u8) => dyn Launder<'static>));
    });
}
