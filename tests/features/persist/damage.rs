//! A damaged file gives an error that says where, and leaves the heap whole.

use crate::{
    formats::{ALL, Format, Newtype},
    situations::{Counted, in_each_situation, refused},
};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::HashMap;
use tenure::{ByIdentity, Gc, GcCell, GcMap, GcVec, Leaf, Persist, Trace, Weak, persist::ErrorKind};
use tenure_tests::{heap, panic_message};

const NO_OBJECTS: &[u8] = &[];

/// A count, a link outside any cell, a link in a cell, and a pointer of another type.
#[derive(Trace, Persist)]
struct Node<'gc>((Counted, Next<'gc>, GcCell<Next<'gc>>, Option<Gc<'gc, str>>));

type Next<'gc> = Option<Gc<'gc, Node<'gc>>>;

fn node(fixed: Option<u64>, in_cell: Option<u64>, text: Option<u64>) -> impl Serialize {
    Newtype((0u32, fixed, in_cell, text))
}

#[test]
fn an_id_that_no_object_has_is_refused_where_it_stands() {
    for format in ALL {
        for id in [0, 3, 1 << 27, u32::MAX.into(), (1 << 32) + 1, u64::MAX] {
            let file = format.forge(1u64, &[node(Some(2), None, None), node(None, Some(id), None)]);
            let message = format!("Node<'_>`): there is no object {id}");
            refused!(Gc<Node>, format, file).assert_is(ErrorKind::UnknownId, Some(2), &message);
        }
        let failure = refused!(Gc<Node>, format, format.forge(1u64, NO_OBJECTS));
        failure.assert_is(ErrorKind::UnknownId, Some(0), "the root value: there is no object 1");
    }
}

#[test]
fn a_weak_pointer_with_an_impossible_number_is_refused() {
    for format in ALL {
        for id in [0, 1, i64::MAX] {
            let failure = refused!(Weak<str>, format, format.forge(id, NO_OBJECTS));
            failure.assert_is(ErrorKind::UnknownId, Some(0), &format!("there is no object {id}"));
        }
        let failure = refused!(Weak<str>, format, format.forge(i64::MIN, NO_OBJECTS));
        failure.assert_is(ErrorKind::Limit, Some(0), "there are over");
    }
}

#[test]
fn an_id_of_the_wrong_type_is_refused_whichever_way_it_points() {
    for format in ALL {
        let forward = [node(Some(2), None, Some(2)), node(None, None, None)];
        let backward = [node(Some(2), None, None), node(None, None, Some(1))];
        let to_itself = [node(Some(2), None, None), node(None, None, Some(2))];
        for (objects, at, target) in [(forward, 1, 2), (backward, 2, 1), (to_itself, 2, 2)] {
            let message = format!("this points to a `str`, but another pointer takes object {target} for a");
            let failure = refused!(Gc<Node>, format, format.forge(1u64, &objects));
            failure.assert_is(ErrorKind::WrongType, Some(at), &message);
        }
        let failure = refused!((Gc<u32>, Weak<i32>), format, format.forge((1u64, 1i64), &[0u32]));
        failure.assert_is(ErrorKind::WrongType, Some(0), "`i32`");
    }
}

#[test]
fn an_error_names_the_innermost_field() {
    #[derive(Trace, Persist)]
    struct Outer<'gc> {
        inner: Vec<Inner<'gc>>,
    }

    #[derive(Trace, Persist)]
    struct Inner<'gc> {
        text: Gc<'gc, str>,
    }

    let file = |text| format!(r#"{{"version":1,"objects":[1,{{"inner":[{{"text":{text}}}]}}]}}"#);
    let failure = refused!(Gc<Outer>, Format::Json, file("9"));
    failure.assert_is(ErrorKind::UnknownId, Some(1), "`), field `text`: there is no object 9");
    refused!(Gc<Outer>, Format::Json, file("true")).assert_is(ErrorKind::Format, Some(1), "field `text`: invalid type");
    let failure = refused!(Gc<Outer>, Format::Json, file(r#"2,"text":2"#));
    failure.assert_is(ErrorKind::Mismatch, Some(1), "the field `text` is there twice");
}

#[test]
fn an_absurd_length_is_refused_without_room_being_made_for_it() {
    for format in [Format::Postcard, Format::Bincode] {
        // Both write a length as they write a number.
        for len in [1 << 31, u64::from(u32::MAX)].into_iter().chain((usize::BITS == 64).then_some(u64::MAX)) {
            let file = &format.forge(1u64, &[(len, 1u8, 1u8)]);
            for failure in [
                refused!(Gc<Vec<Counted>>, format, file),
                refused!(Gc<str>, format, file),
                refused!(Gc<String>, format, file),
                refused!(Gc<[Counted]>, format, file),
                refused!(Gc<GcVec<Counted>>, format, file),
                refused!(Gc<HashMap<u8, Counted>>, format, file),
                refused!(Gc<GcMap<Counted, Counted>>, format, file),
                refused!(Gc<IndexSet<Counted>>, format, file),
            ] {
                failure.assert_is(ErrorKind::Format, Some(1), "object 1 (`");
            }
        }
    }
}

#[test]
fn an_absurd_number_of_elements_that_take_no_bytes_is_refused() {
    #[derive(Trace, Persist)]
    struct Unit;

    heap("verify").enter(|mc| {
        for format in [Format::Postcard, Format::Bincode] {
            let file = &format.forge(1u64, &[u64::from(u32::MAX)]);
            for failure in [
                format.load::<Gc<Vec<()>>, _>(mc, file).err(),
                format.load::<Gc<[(Unit, [u8; 0])]>, _>(mc, file).err(),
                format.load::<Gc<Vec<Box<Leaf<()>>>>, _>(mc, file).err(),
                format.load::<Gc<HashMap<(), ()>>, _>(mc, file).err(),
            ] {
                failure.unwrap().assert_is(ErrorKind::Limit, Some(1), "elements that hold no data");
            }
        }
        mc.collect();
    });
}

#[test]
fn an_absurd_number_of_objects_is_refused() {
    for format in [Format::Postcard, Format::Bincode] {
        let failure = refused!(Gc<()>, format, format.encode(&(1u32, u64::from(u32::MAX), 1u64)));
        failure.assert_is(ErrorKind::Format, Some(2), "object 2, to which no earlier object points");
    }
}

#[test]
fn a_cycle_through_no_cell_is_refused() {
    for format in ALL {
        let to_itself = [node(Some(2), None, None), node(Some(2), None, None), node(None, None, None)];
        let of_two = [node(None, Some(2), None), node(Some(3), Some(1), None), node(Some(2), None, None)];
        for objects in [&to_itself[..2], &of_two] {
            let failure = refused!(Gc<Node>, format, format.forge(1u64, objects));
            failure.assert_is(ErrorKind::Cycle, Some(2), "it leads back to itself through no cell");
        }
    }
}

#[test]
fn a_weak_pointer_or_an_index_table_is_no_cell() {
    #[derive(Trace, Persist)]
    struct Watcher<'gc>((Counted, Weak<'gc, Self>));

    /// Hashing one that holds itself would never end.
    #[derive(Trace, Persist, PartialEq, Eq)]
    struct Set<'gc>(IndexSet<Gc<'gc, Self>>);

    impl std::hash::Hash for Set<'_> {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {
            panic!("a key was hashed");
        }
    }

    #[derive(Trace, Persist)]
    struct Identities<'gc>(IndexSet<ByIdentity<'gc, Self>>);

    #[derive(Trace, Persist)]
    struct Values<'gc>(IndexMap<u8, Gc<'gc, Self>>);

    for format in ALL {
        let sets = &format.forge(1u64, &[Newtype(vec![2u64]), Newtype(vec![1])]);
        for failure in [
            refused!(Gc<Watcher>, format, format.forge(1u64, &[Newtype((0u32, 1i64))])),
            refused!(Gc<Set>, format, sets),
            refused!(Gc<Identities>, format, sets),
            refused!(Gc<Values>, format, format.forge(1u64, &[Newtype(HashMap::from([(0u8, 1u64)]))])),
        ] {
            failure.assert_is(ErrorKind::Cycle, Some(1), "through no cell");
        }
    }
}

#[test]
fn a_later_version_is_refused() {
    for format in ALL {
        let file = format.forge_version(2, 1u64, &[node(None, None, None)]);
        refused!(Gc<Node>, format, file).assert_is(ErrorKind::Version, None, "version 2 of the layout");
    }
    let file = r#"{"objects":[1,[0,null,1,null]],"version":2}"#;
    refused!(Gc<Node>, Format::Json, file).assert_is(ErrorKind::Version, None, "this release reads 1");
}

#[test]
fn a_file_that_is_not_a_graph_is_refused() {
    for (file, kind, object, message) in [
        ("{}", ErrorKind::Mismatch, None, "it has no `version`"),
        (r#"{"objects":[1,[0,null,1,null]]}"#, ErrorKind::Mismatch, None, "it has no `version`"),
        (r#"{"version":1}"#, ErrorKind::Mismatch, None, "it has no `objects`"),
        (r#"{"version":1,"objects":[]}"#, ErrorKind::Mismatch, Some(0), "the root value: it is missing"),
        (r#"{"objects":[1,[0,null,1,null]],"objects":[]}"#, ErrorKind::Format, None, "duplicate field"),
        ("7", ErrorKind::Format, None, "expected a saved graph"),
    ] {
        refused!(Gc<Node>, Format::Json, file).assert_is(kind, object, message);
    }
}

#[test]
fn a_panic_in_a_deserialize_or_a_default_leaves_the_heap_whole() {
    #[derive(Serialize)]
    struct Bomb;

    impl<'de> Deserialize<'de> for Bomb {
        fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            panic!("in deserialize")
        }
    }

    #[derive(Trace, Persist)]
    struct Link<'gc> {
        counted: Counted,
        next: Vec<Gc<'gc, Self>>,
        bomb: Option<Leaf<Bomb>>,
        #[persist(default = no_default)]
        number: u8,
    }

    fn no_default() -> u8 {
        panic!("in default")
    }

    for (ending, message) in [(r#","bomb":[0],"number":1"#, "in deserialize"), ("", "in default")] {
        let first = r#"{"counted":1,"next":[2,3],"number":1}"#;
        let file = format!(r#"{{"version":1,"objects":[1,{first},{{"counted":2,"next":[3]{ending}}}]}}"#);
        in_each_situation("", |mc| {
            assert_eq!(panic_message(|| Format::Json.load::<Gc<Link>, _>(mc, file.as_bytes()).is_ok()), message);
        });
    }
}
