//! The memory that a value owns outside the heap.

use indexmap::{IndexMap, IndexSet};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use tenure::{DynTrace, Heap, Trace, trace_dyn};

fn text(capacity: usize) -> String {
    String::with_capacity(capacity)
}

#[test]
fn buffers_count_by_capacity() {
    assert_eq!(text(100).owned_bytes(), 100);
    assert_eq!(Vec::<u32>::with_capacity(100).owned_bytes(), 400);
    assert_eq!(VecDeque::<u32>::with_capacity(100).owned_bytes(), 400);
    assert_eq!(Box::new([0u32; 100]).owned_bytes(), 400);
    assert_eq!(Box::<str>::from("four").owned_bytes(), 4);
    assert_eq!(Cow::<str>::Owned(text(100)).owned_bytes(), 100);
    assert_eq!(Cow::Borrowed("borrowed").owned_bytes(), 0);
    assert_eq!(vec![(); usize::MAX].owned_bytes(), 0);
}

#[test]
fn the_derive_sums_the_fields_that_are_not_skipped() {
    #[derive(Trace)]
    enum Document<T> {
        Empty,
        Full(String, #[trace(skip)] String, T),
    }

    assert_eq!(Document::<u8>::Empty.owned_bytes(), 0);
    assert_eq!(Document::Full(text(1), text(20), (text(300), Some(text(4000)))).owned_bytes(), 4301);
}

#[test]
fn nothing_shared_counts() {
    assert_eq!((Rc::new(text(100)), Arc::new(text(100))).owned_bytes(), 0);
    Heap::new().enter(|mc| assert_eq!([mc.alloc(text(100))].owned_bytes(), 0));
}

#[test]
fn an_object_counts_as_its_concrete_type() {
    trait Object: DynTrace {}
    trace_dyn!(dyn Object);
    impl Object for String {}

    let object: Box<dyn Object> = Box::new(text(100));
    assert_eq!(object.owned_bytes(), size_of::<String>() + 100);
}

#[test]
fn a_small_container_is_exact() {
    assert_eq!([text(1), text(20), text(300)].owned_bytes(), 321);
}

#[test]
fn a_large_slice_is_exact() {
    let growing = Vec::from_iter((0..2000).map(text));
    let exact: usize = growing.iter().map(String::capacity).sum();
    assert_eq!(growing.as_slice().owned_bytes(), exact);
}

#[test]
fn one_huge_element_is_not_multiplied() {
    let mut lines = vec![String::new(); 10_000];
    lines[0] = text(1 << 20);
    assert_eq!(lines.as_slice().owned_bytes(), 1 << 20);
}

#[test]
fn every_collection_counts_its_keys_and_values() {
    #[track_caller]
    fn assert_about<C: Trace + FromIterator<T>, T>(megabytes: usize, items: impl Iterator<Item = T>) {
        let (estimate, content) = (C::from_iter(items).owned_bytes(), megabytes * 1_000_000);
        assert!((content..content + content / 5).contains(&estimate), "{estimate} for {content}");
    }
    let keys = || (0..1000).map(|n| Box::<str>::from(format!("{n:1000}")));
    let entries = || keys().map(|key| (key, text(1000)));

    assert_about::<HashMap<_, _>, _>(2, entries());
    assert_about::<BTreeMap<_, _>, _>(2, entries());
    assert_about::<IndexMap<_, _>, _>(2, entries());
    assert_about::<hashbrown::HashMap<_, _, std::hash::RandomState>, _>(2, entries());
    assert_about::<HashSet<_>, _>(1, keys());
    assert_about::<BTreeSet<_>, _>(1, keys());
    assert_about::<IndexSet<_>, _>(1, keys());
    assert_about::<BinaryHeap<_>, _>(1, keys());
    assert_about::<LinkedList<_>, _>(1, keys());
    assert_about::<VecDeque<_>, _>(1, keys());
}
