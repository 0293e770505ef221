// where 'gc: 'static passes the derive but makes the type unusable.
#![forbid(unsafe_code)]
use tenure::*;
// The advice would refuse the field before the check under test does.
macro_rules! hidden {
    () => { Gc<'gc, u8> };
}
#[derive(Trace)]
struct S<'gc>(#[trace(skip)] hidden!())
where
    'gc: 'static;
fn main() {
    Heap::new().enter(|mc| {
        mc.alloc(S(mc.alloc(1)));
    });
}
