//! Saving and loading keep within the stack and the heap's limit.

use crate::{
    formats::{ALL, Failure, Format},
    situations::{Counted, in_each_situation},
};
use indexmap::IndexMap;
use std::iter;
use tenure::{Gc, GcCell, GcMap, GcVec, Mutator, Persist, Trace, Weak, persist::ErrorKind};
use tenure_tests::{exact_heap, through_every_collection, with_stack};

#[test]
fn a_ring_of_a_million_nodes_needs_little_stack() {
    const LEN: u32 = 1_000_000;

    #[derive(Trace, Persist)]
    struct Link<'gc>(u32, Option<Gc<'gc, Self>>, GcCell<Option<Gc<'gc, Self>>>);

    with_stack(128 << 10, || {
        exact_heap("").enter(|mc| {
            let last = mc.alloc(Link(LEN - 1, None, None.into()));
            let first = (0..LEN - 1).rfold(last, |next, number| mc.alloc(Link(number, Some(next), None.into())));
            last.2.set(Some(first));
            let copy = Format::Postcard.copy(mc, &first);
            let links = || iter::successors(Some(copy), |link| link.1);
            assert!(links().map(|link| link.0).eq(0..LEN));
            assert!(Gc::ptr_eq(links().last().unwrap().2.get().unwrap(), copy));
        });
    });
}

#[derive(Trace, Persist)]
struct Nest(Vec<Nest>);

impl Nest {
    fn new(depth: usize) -> Self {
        (0..depth).fold(Self(Vec::new()), |inner, _| Self(vec![inner]))
    }

    /// Takes it apart without recursion.
    fn into_depth(self) -> usize {
        let mut rest = self;
        iter::from_fn(|| rest.0.pop().map(|inner| rest = inner)).count()
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "the stack's size cannot be chosen")]
fn a_value_that_is_too_deep_for_the_stack_is_not_saved() {
    with_stack(128 << 10, || {
        for format in ALL {
            // The first pass takes less stack than the second, so some of these depths stop only the second.
            for depth in [1, 50, 100, 200, 400, 100_000] {
                let nest = Nest::new(depth);
                let failure = format.save(&nest).err();
                assert_eq!(nest.into_depth(), depth);
                assert!(if failure.is_some() { depth > 1 } else { depth < 100_000 });
                // RON has a limit of its own.
                if let Some(failure) = failure.filter(|failure| !failure.message.contains("recursion limit")) {
                    failure.assert_is(ErrorKind::Limit, Some(0), "nested so deeply");
                }
            }
        }
    });
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "the stack's size cannot be chosen")]
fn a_file_that_is_too_deep_for_the_stack_is_refused() {
    /// Each format's start of a file, and its start of a list of one element.
    const OPENINGS: [(Format, &[u8], &[u8]); 6] = [
        (Format::Json, br#"{"version":1,"objects":[1,"#, b"["),
        (Format::Ron, b"(version:1,objects:[1,", b"(["),
        (Format::Cbor, b"\xa2\x67version\x01\x67objects\x82\x01", b"\x81"),
        (Format::MessagePack, b"\x92\x01\x92\x01", b"\x91"),
        (Format::Postcard, b"\x01\x02\x01", b"\x01"),
        (Format::Bincode, b"\x01\x02\x01", b"\x01"),
    ];

    for (format, start, level) in OPENINGS {
        let file = [start, &level.repeat(100_000)].concat();
        with_stack(128 << 10, move || {
            exact_heap("verify").enter(|mc| {
                let mut failures = vec![format.load::<Gc<Nest>, _>(mc, &file).err().unwrap()];
                if matches!(format, Format::Json | Format::Cbor | Format::MessagePack) {
                    // Nothing points to the object, so it is buffered.
                    failures.push(format.load::<u8, _>(mc, &file).unwrap_err());
                }
                // The text formats have limits of their own, which come first if the frames are small.
                for failure in failures.iter().filter(|failure| !failure.message.contains("recursion limit")) {
                    failure.assert_is(ErrorKind::Limit, Some(1), "nested so deeply");
                }
                through_every_collection(mc, |mc| assert_eq!(format.copy(mc, &Nest::new(2)).into_depth(), 2));
            });
        });
    }
}

/// Loads a file that needs more than the limit in each situation, and then a small one.
#[track_caller]
fn assert_too_big(file: &[u8], load: impl Fn(&Mutator, &[u8]) -> Option<Failure>, is_right: impl Fn(&Failure) -> bool) {
    in_each_situation("max-heap=1M", |mc| {
        let failure = load(mc, file).expect("the file was accepted");
        assert!(failure.kind == ErrorKind::OutOfMemory && is_right(&failure), "{failure:?}");
        let message = &failure.message;
        assert!(message.contains("its limit") && !message.contains("room for 0"), "{message}");
        mc.safepoint();
        assert_eq!(&*Format::Postcard.copy(mc, &mc.alloc_str("small")), "small");
    });
}

macro_rules! assert_too_big {
    ($type:ty, |$mc:ident| $value:expr, $is_right:expr) => {{
        let file = exact_heap("").enter(|$mc| Format::Postcard.save(&$value).unwrap());
        assert_too_big(&file, |mc, file| Format::Postcard.load::<$type, _>(mc, file).err(), $is_right);
    }};
}

#[test]
fn too_many_objects_stop_at_the_heaps_limit() {
    assert_too_big!(
        Vec<Gc<(Counted, Gc<str>, [u64; 30])>>,
        |mc| Vec::from_iter((0..6000).map(|number| mc.alloc((Counted::new(number), mc.alloc_str("a"), [0u64; 30])))),
        |failure| (1000..4500).contains(&failure.object.unwrap())
    );
}

#[test]
fn one_big_object_stops_at_the_heaps_limit() {
    let is_first = |failure: &Failure| failure.object == Some(1);
    let blocks = || (0..10_000).map(|number| (Counted::new(number), Bulky::default()));
    assert_too_big!(Gc<str>, |mc| mc.alloc_str(&"a".repeat(2 << 20)), is_first);
    assert_too_big!(Gc<[(Counted, Bulky)]>, |mc| mc.alloc_slice(blocks()), is_first);
    assert_too_big!(Gc<GcVec<(Counted, Bulky)>>, |mc| mc.alloc(Vec::from_iter(blocks())), is_first);
    assert_too_big!(Gc<GcMap<Counted, Bulky>>, |mc| mc.alloc(IndexMap::<_, _>::from_iter(blocks())), is_first);
}

/// It takes much room in the heap, and one byte in a file.
type Bulky = Option<[u64; 64]>;

#[test]
fn memory_that_objects_own_stops_at_the_heaps_limit() {
    let is_early = |failure: &Failure| failure.object.is_some_and(|object| object < 30);
    assert_too_big!(Gc<String>, |mc| mc.alloc("a".repeat(2 << 20)), |failure| failure.object == Some(1));
    assert_too_big!(Vec<Gc<String>>, |mc| Vec::from_iter((0..60).map(|_| mc.alloc("a".repeat(64 << 10)))), is_early);
    assert_too_big!(
        Vec<Gc<Vec<Bulky>>>,
        |mc| Vec::from_iter((0..60).map(|_| mc.alloc(vec![Bulky::None; 128]))),
        is_early
    );
}

#[test]
fn memory_that_index_maps_own_stops_at_the_heaps_limit() {
    assert_too_big!(
        Vec<Gc<IndexMap<Gc<u8>, Bulky>>>,
        |mc| {
            let keys = Vec::from_iter((0..128u8).map(|key| mc.alloc(key)));
            let map = || IndexMap::<_, _>::from_iter(keys.iter().map(|&key| (key, Bulky::None)));
            Vec::from_iter((0..60).map(|_| mc.alloc(map())))
        },
        |failure| failure.object.is_some_and(|object| object < 30)
    );
}

#[test]
fn the_heaps_limit_can_stop_a_graph_that_is_half_linked() {
    assert_too_big!(
        Vec<Gc<(Vec<Weak<str>>, Gc<str>)>>,
        |mc| {
            let text = mc.alloc_str("a");
            Vec::from_iter((0..100).map(|_| mc.alloc((vec![Weak::new(mc, text); 400], text))))
        },
        |failure| (2..100).contains(&failure.object.unwrap())
    );
}
