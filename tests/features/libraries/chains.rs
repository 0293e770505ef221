//! Long chains of the optional containers, on a stack that could not recurse through them.

#[path = "../../scenarios/chains/each_way.rs"]
mod each_way;
#[path = "../../scenarios/chains/small_stack.rs"]
mod small_stack;

use each_way::{Step, only, ways};
use slotmap::{DefaultKey, SlotMap};
use smallvec::SmallVec;
use tenure::Trace;

ways! {
    Slots(SlotMap<DefaultKey, Step<'gc>>): |step| {
        let mut map = SlotMap::new();
        map.insert(step);
        map
    }, |map| only(map).1;
    Small(SmallVec<[Box<Step<'gc>>; 1]>): |step| [Box::new(step)].into(), |vec| *only(vec);
}
