//! Files of version 1 of the layout, with every kind of value. Users have such files, so these must never be changed,
//! and neither must the saved shape of the types here.

use crate::formats::Format;
use arrayvec::ArrayVec;
use either::Either;
use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap, LinkedList, VecDeque},
    time::Duration,
};
use tenure::{
    AtomicGc, ByIdentity, Gc, GcCell, GcMap, GcMutex, GcOnceCell, GcOnceLock, GcRefCell, GcRwLock, GcVec, Heap, Leaf,
    Mutator, Pack, Packed, Persist, Thin, Trace, Weak, WeakMap, WeakSet, WithTail,
};

const FILES: [(Format, &[u8]); 3] = [
    (Format::Json, include_bytes!("graph.json")),
    (Format::Cbor, include_bytes!("graph.cbor")),
    (Format::Postcard, include_bytes!("graph.postcard")),
];

type Text<'gc> = Gc<'gc, str>;

#[derive(Trace, Persist)]
struct Graph<'gc> {
    #[persist(rename = "self")]
    itself: GcCell<Option<Gc<'gc, Self>>>,
    text: Text<'gc>,
    #[persist(skip)]
    skipped: u8,
    values: Values<'gc>,
    packed: [Packed<Word<'gc>>; 3],
    tailed: Gc<'gc, WithTail<u8, Text<'gc>>>,
    locks: (GcMutex<Text<'gc>>, GcRwLock<Text<'gc>>, AtomicGc<'gc, u8>),
    by_identity: GcMap<'gc, ByIdentity<'gc, str>, u8>,
    weak: [Weak<'gc, str>; 4],
    weak_map: WeakMap<'gc, str, Text<'gc>>,
    weak_set: WeakSet<'gc, str>,
    not_finite: (f64, f64, f32),
}

/// The parts that can be compared as they are.
#[derive(Trace, Persist, PartialEq, Debug)]
#[expect(clippy::type_complexity, reason = "the saved files fix these tuples")]
struct Values<'gc> {
    plain: (bool, char, i8, u64, i64, f32, f64, String, ()),
    by_serde: (Duration, BTreeSet<u8>, Leaf<Vec<u16>>),
    structs: (Unit, Newtype<'gc>, Tuple<'gc>),
    variants: Vec<Variant<'gc>>,
    options: [Option<Option<Text<'gc>>>; 3],
    once: (GcOnceCell<Option<u8>>, GcOnceLock<u8>),
    wrappers: (GcRefCell<Text<'gc>>, Box<Text<'gc>>, Reverse<u8>),
    two_ways: (Result<u8, Text<'gc>>, Either<u8, Text<'gc>>),
    lists: (Gc<'gc, [u8]>, GcVec<'gc, Text<'gc>>, VecDeque<u8>, LinkedList<u8>, Box<[u8]>),
    inline_lists: (SmallVec<[u8; 2]>, ArrayVec<u8, 2>),
    plain_keys: (HashMap<String, Text<'gc>>, BTreeMap<(u8, u8), Text<'gc>>),
    ordered: (IndexMap<Text<'gc>, u8>, IndexSet<Text<'gc>>),
}

#[derive(Trace, Persist, PartialEq, Debug)]
struct Unit;

#[derive(Trace, Persist, PartialEq, Debug)]
struct Newtype<'gc>(Text<'gc>);

#[derive(Trace, Persist, PartialEq, Debug)]
struct Tuple<'gc>(u8, Text<'gc>);

#[derive(Trace, Persist, PartialEq, Debug)]
enum Variant<'gc> {
    #[persist(skip)]
    #[expect(dead_code, reason = "it only takes a number")]
    Skipped,
    Unit,
    Newtype(Text<'gc>),
    Tuple(u8, Text<'gc>),
    #[persist(rename = "renamed")]
    Struct {
        text: Text<'gc>,
    },
}

#[derive(Clone, Copy, Trace, Pack, Persist, PartialEq, Debug)]
enum Word<'gc> {
    Nil,
    Float(f64),
    Text(Gc<'gc, Thin<str>>),
}

fn values<'gc>(mc: &'gc Mutator, text: Text<'gc>) -> Values<'gc> {
    let (other, vector) = (mc.alloc_str("other"), GcVec::new());
    vector.push(mc, text);
    Values {
        plain: (true, 'é', -1, u64::MAX, i64::MIN, 0.1, -2.5e300, "\"quoted\"\n".into(), ()),
        by_serde: (Duration::new(1, 2), BTreeSet::from([2, 1]), Leaf(vec![300])),
        structs: (Unit, Newtype(text), Tuple(1, text)),
        variants: vec![Variant::Unit, Variant::Newtype(text), Variant::Tuple(2, text), Variant::Struct { text }],
        options: [None, Some(None), Some(Some(text))],
        once: (GcOnceCell::from(None), GcOnceLock::new()),
        wrappers: (GcRefCell::new(text), Box::new(text), Reverse(3)),
        two_ways: (Err(text), Either::Left(4)),
        lists: (mc.alloc_slice([5, 6]), vector, [7].into(), [8].into(), [9].into()),
        inline_lists: (SmallVec::from_slice(&[1, 2, 3]), [4, 5].into()),
        plain_keys: ([("key".into(), text)].into(), [((1, 2), text)].into()),
        ordered: ([(text, 1), (other, 2)].into(), [other, text].into()),
    }
}

fn graph(mc: &Mutator) -> Gc<'_, Graph<'_>> {
    let [text, lost, also_lost] = ["text", "lost", "also lost"].map(|text| mc.alloc_str(text));
    let graph = mc.alloc(Graph {
        itself: GcCell::new(None),
        text,
        skipped: 1,
        values: values(mc, text),
        packed: [Word::Nil, Word::Float(1.5), Word::Text(Gc::thin(text))].map(Packed::new),
        tailed: mc.alloc_with_tail(1, [text, text]),
        locks: (GcMutex::new(text), GcRwLock::new(text), mc.alloc(7).into()),
        by_identity: GcMap::new(),
        weak: [text, lost, also_lost, lost].map(|target| Weak::new(mc, target)),
        weak_map: WeakMap::new(mc),
        weak_set: WeakSet::new(mc),
        not_finite: (f64::NAN, f64::INFINITY, f32::NEG_INFINITY),
    });
    graph.itself.set(Some(graph));
    graph.by_identity.insert(mc, ByIdentity(text), 1);
    for key in [text, lost] {
        graph.weak_map.insert(mc, key, mc.alloc_str("value"));
        graph.weak_set.get_or_insert(mc, key);
    }
    graph
}

#[test]
fn each_file_opens_whole() {
    for (format, file) in FILES {
        Heap::new().enter(|mc| {
            let graph: Gc<Graph> = format.load(mc, file).unwrap();
            let text = graph.text;
            assert!(Gc::ptr_eq(graph.itself.get().unwrap(), graph));
            assert_eq!((&*text, graph.skipped, &graph.values), ("text", 0, &values(mc, text)));
            assert_eq!(graph.packed.map(Packed::get), [Word::Nil, Word::Float(1.5), Word::Text(Gc::thin(text))]);
            assert_eq!((graph.tailed.head, graph.tailed.tail.len(), *graph.locks.2.load().unwrap()), (1, 2, 7));

            let Word::Text(thin) = graph.packed[2].get() else { unreachable!() };
            let (locked, upgraded) = (*graph.locks.0.lock(), graph.weak[0].upgrade(mc).unwrap());
            let same = [Gc::wide(thin), graph.tailed.tail[1], locked, *graph.locks.1.read(), upgraded];
            assert!(same.into_iter().chain([graph.values.structs.1.0]).all(|pointer| Gc::ptr_eq(pointer, text)));
            assert_eq!(graph.by_identity.get(&ByIdentity(text)), Some(1));
            assert_eq!(Vec::from_iter(graph.values.ordered.1.iter().map(|key| &**key)), ["other", "text"]);

            let [_, lost, also_lost, lost_again] = graph.weak;
            assert!(lost.upgrade(mc).is_none() && lost == lost_again && lost != also_lost);
            assert_eq!((graph.weak_map.len(mc), graph.weak_map.get(mc, text).as_deref()), (1, Some("value")));
            assert!(graph.weak_set.len(mc) == 1 && Gc::ptr_eq(graph.weak_set.get(mc, "text").unwrap(), text));
            let (nan, infinity, minus_infinity) = graph.not_finite;
            assert!(nan.is_nan() && infinity == f64::INFINITY && minus_infinity == f32::NEG_INFINITY);
        });
    }
}

/// A release that writes something else needs a new version, and files of its own beside these.
#[test]
fn this_release_writes_the_same_files() {
    for (format, file) in FILES {
        Heap::new().enter(|mc| assert_eq!(format.save(&graph(mc)).unwrap(), file, "{format:?}"));
    }
}
