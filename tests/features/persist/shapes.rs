//! Every shape of struct and enum that the derive takes.

use crate::formats::{ALL, Format, Loadable};
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, fmt::Debug, hash::Hash, marker::PhantomData};
use tenure::{Gc, GcCell, GcFn, GcMap, GcMutex, GcRefCell, Heap, Leaf, Mutator, Persist, PointerFree, Trace};

#[track_caller]
fn assert_survives<'gc, T: Loadable<'gc> + PartialEq + Debug>(mc: &'gc Mutator, value: T) {
    for format in ALL {
        assert_eq!(format.copy(mc, &value), value, "{format:?}");
    }
}

#[derive(Trace, Persist, PartialEq, Debug)]
struct Unit;

#[derive(Trace, Persist, PartialEq, Debug)]
struct Newtype<'gc>(Gc<'gc, str>);

#[derive(Trace, Persist, PartialEq, Debug)]
struct Tuple<'gc>(u8, Gc<'gc, str>, Unit);

#[derive(Trace, Persist, PartialEq, Debug)]
struct Empty {}

#[derive(Trace, Persist, PartialEq, Debug)]
enum Never {}

#[derive(Trace, Persist, PartialEq, Debug)]
enum Variants<'gc> {
    Unit,
    Newtype(Option<Gc<'gc, Self>>),
    Tuple(i8, Gc<'gc, [u8]>),
    Struct { r#type: Box<Self>, never: Option<Never> },
    Empty {},
}

#[test]
fn each_style_of_struct_and_variant_comes_back() {
    Heap::new().enter(|mc| {
        assert_survives(mc, (Unit, Empty {}, Newtype(mc.alloc_str("a")), Tuple(1, mc.alloc_str("b"), Unit)));
        let unit = mc.alloc(Variants::Unit);
        assert_survives(mc, vec![Variants::Unit, Variants::Newtype(Some(unit)), Variants::Newtype(None)]);
        assert_survives(mc, [Variants::Tuple(-1, mc.alloc_slice([1, 2])), Variants::Empty {}]);
        assert_survives(mc, Variants::Struct { r#type: Box::new(Variants::Unit), never: None });
    });
}

#[derive(Serialize, Deserialize, PartialEq, Eq, Hash, Debug, Clone, Copy, Trace)]
struct OnlySerde(u8);

#[derive(Trace, Persist, PartialEq, Debug)]
enum OnlyPersist {
    Only,
}

#[derive(Trace, Persist, Serialize, Deserialize, PartialEq, Debug)]
#[persist(serde)]
#[serde(rename_all = "UPPERCASE")]
struct ThroughSerde {
    field: u8,
}

#[test]
fn a_field_without_a_gc_needs_either_persist_or_serde() {
    #[derive(Serialize, Deserialize, PartialEq, Debug)]
    struct NotTrace(u8);

    #[derive(Trace, Persist, PartialEq, Debug)]
    struct Fields<'gc> {
        serde: Vec<OnlySerde>,
        in_cell: GcRefCell<Option<OnlySerde>>,
        persist: Vec<OnlyPersist>,
        #[trace(skip)]
        foreign: NotTrace,
        key: HashMap<OnlySerde, Gc<'gc, Leaf<NotTrace>>>,
        target: Gc<'gc, ThroughSerde>,
    }

    Heap::new().enter(|mc| {
        let fields = Fields {
            serde: vec![OnlySerde(1)],
            in_cell: GcRefCell::new(Some(OnlySerde(2))),
            persist: vec![OnlyPersist::Only],
            foreign: NotTrace(3),
            key: HashMap::from([(OnlySerde(4), mc.alloc(Leaf(NotTrace(5))))]),
            target: mc.alloc(ThroughSerde { field: 6 }),
        };
        assert!(Format::Json.save(&fields).unwrap().ends_with(br#",5,{"FIELD":6}]}"#));
        assert_survives(mc, fields);
    });
}

#[derive(Trace, Persist, PartialEq, Debug)]
struct List<'gc, T, const N: usize> {
    items: [T; N],
    rest: Option<Gc<'gc, List<'gc, T, N>>>,
}

#[derive(Trace, Persist, PartialEq, Debug)]
struct Payload<'gc, T: PointerFree> {
    item: T,
    rest: Option<Gc<'gc, Self>>,
}

#[derive(Trace, Persist, PartialEq, Debug)]
struct Marked<T: 'static, U>(u8, PhantomData<fn() -> T>, #[persist(skip)] Vec<U>);

#[derive(Trace, Persist, PartialEq, Debug)]
struct Table<'gc, K: Hash + Eq + Trace, V: Trace>(GcMap<'gc, K, V>);

#[derive(Trace, Persist, PartialEq, Debug)]
struct ByKey<K: Hash + Eq + 'static, V>(HashMap<K, V>);

trait Family {
    type Member;
}

impl Family for () {
    type Member = u8;
}

#[derive(Trace, Persist)]
struct Projected<F: Family>(Vec<F::Member>);

#[test]
fn generic_types_get_the_bounds_that_they_need() {
    Heap::new().enter(|mc| {
        let text = mc.alloc_str("a");
        assert_survives(mc, List { items: [text; 2], rest: Some(mc.alloc(List { items: [text; 2], rest: None })) });
        assert_survives(
            mc,
            Payload { item: OnlySerde(1), rest: Some(mc.alloc(Payload { item: OnlySerde(2), rest: None })) },
        );
        let marked = Format::Json.copy(mc, &Marked::<std::fs::File, OnlySerde>(1, PhantomData, vec![OnlySerde(1)]));
        assert_eq!((marked.0, marked.2), (1, Vec::new()));
        let table = Table(GcMap::new());
        table.0.insert(mc, text, text);
        assert_survives(mc, table);
        assert_survives(mc, ByKey(HashMap::from([(OnlySerde(1), text)])));
        assert_eq!(Format::Json.copy(mc, &Projected::<()>(vec![7])).0, [7]);
    });
}

#[test]
fn a_cycle_comes_back_through_a_cell_that_cannot_be_empty() {
    #[derive(Trace, Persist)]
    enum Ring<'gc> {
        End(OnlySerde),
        Link(GcCell<Gc<'gc, Self>>),
    }

    Heap::new().enter(|mc| {
        let ring = mc.alloc(Ring::Link(GcCell::new(mc.alloc(Ring::End(OnlySerde(0))))));
        let Ring::Link(next) = &*ring else { unreachable!() };
        next.set(ring);
        for format in ALL {
            let copy = format.copy(mc, &ring);
            assert!(matches!(&*copy, Ring::Link(next) if Gc::ptr_eq(next.get(), copy)) && !Gc::ptr_eq(copy, ring));
        }
    });
}

#[test]
fn a_shared_heap_loads_a_recursive_type_that_it_admits() {
    #[derive(Trace, Persist)]
    struct Node<'gc> {
        peers: GcMutex<Vec<Gc<'gc, Node<'gc>>>>,
        #[persist(skip)]
        hook: Option<GcFn<'gc, (), ()>>,
    }

    Heap::new_shared().enter(|mc| {
        let node: Gc<Node> = Format::Json.load(mc, br#"{"version":1,"objects":[1,{"peers":[1]}]}"#).unwrap();
        assert!(Gc::ptr_eq(node.peers.lock()[0], node) && node.hook.is_none());
    });
}
