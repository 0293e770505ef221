//! The optional containers, at each length around that of a batch that a minor collection prefetches.

#[path = "../../misuse/prefetching/elements.rs"]
mod elements;

use elements::{Element, assert_traced};
use slotmap::{DefaultKey, SlotMap};
use smallvec::SmallVec;

#[test]
fn small_vecs() {
    assert_traced::<SmallVec<[Element; 16]>>(
        |_, all| all.into_iter().collect(),
        |_, vec, each| vec.iter().for_each(each),
    );
}

#[test]
fn slot_maps() {
    assert_traced::<SlotMap<DefaultKey, Element>>(
        |_, all| {
            let mut map = SlotMap::new();
            all.into_iter().for_each(|element| _ = map.insert(element));
            map
        },
        |_, map, each| map.values().for_each(each),
    );
}
