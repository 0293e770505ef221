// A set stays on its thread, though its tokens need not.
#![forbid(unsafe_code)]
use tenure::*;
fn main() {
    Heap::new_shared().enter(|mc| {
        let set = HandleSet::new(mc);
        std::thread::scope(|scope| {
            scope.spawn(move || set.len());
        });
    });
}
