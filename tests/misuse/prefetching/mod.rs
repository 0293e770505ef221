//! A minor collection traces a container's elements in batches, each twice. Every length around a
//! batch's must still have each pointer updated, and each cell remembered.

mod elements;

use elements::{Element, assert_traced};
use hashbrown::HashTable;
use indexmap::{IndexMap, IndexSet};
use std::collections::{BTreeMap, HashMap, LinkedList, VecDeque};
use tenure::{ByIdentity, Gc};

#[test]
fn sequences() {
    assert_traced::<Vec<Element>>(|_, all| all, |_, vec, each| vec.iter().for_each(each));
    assert_traced::<VecDeque<Element>>(|_, all| all.into(), |_, deque, each| deque.iter().for_each(each));
    assert_traced::<LinkedList<Element>>(
        |_, all| all.into_iter().collect(),
        |_, list, each| list.iter().for_each(each),
    );
    assert_traced::<Gc<[Element]>>(|mc, all| mc.alloc_slice(all), |_, slice, each| slice.iter().for_each(each));
}

#[test]
fn maps() {
    assert_traced::<HashMap<u8, Element>>(
        |_, all| (0..).zip(all).collect(),
        |_, map, each| map.values().for_each(each),
    );
    assert_traced::<BTreeMap<u8, Element>>(
        |_, all| (0..).zip(all).collect(),
        |_, map, each| map.values().for_each(each),
    );
}

#[test]
fn tables_with_pointers_in_their_keys() {
    assert_traced::<IndexMap<Gc<u8>, Element>>(
        |mc, all| all.into_iter().zip(0..).map(|(element, key)| (mc.alloc(key), element)).collect(),
        |_, map, each| map.keys().map(|key| &map[key]).for_each(each),
    );
    assert_traced::<IndexSet<ByIdentity<Element>>>(
        |mc, all| all.into_iter().map(|element| ByIdentity(mc.alloc(element))).collect(),
        |_, set, each| set.iter().for_each(|element| each(element)),
    );
    assert_traced::<HashTable<Element>>(
        |_, all| {
            let mut table = HashTable::new();
            all.into_iter().for_each(|element| _ = table.insert_unique(0, element, |_| 0));
            table
        },
        |_, table, each| table.iter().for_each(each),
    );
}
