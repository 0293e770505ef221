//! The `.heapsnapshot` file, as other programs read it.

use crate::shapes::{Tag, read_back};
use json_event_parser::{JsonEvent, SliceJsonParser};
use std::{
    collections::{BTreeMap, HashSet},
    io::{self, Write},
};
use tenure::{Gc, Mutator, Trace, Weak, profile::Graph};
use tenure_tests::{Node, exact_heap, heap, serial_and_parallel};

/// Each top-level key in order, with all the numbers and strings under it.
fn sections(mc: &mut Mutator) -> Vec<(String, Vec<String>)> {
    let mut bytes = Vec::new();
    mc.write_snapshot(&mut bytes).unwrap();
    let (mut depth, mut sections) = (0, Vec::<(_, Vec<_>)>::new());
    for event in SliceJsonParser::new(&bytes) {
        match event.unwrap() {
            JsonEvent::StartObject => depth += 1,
            JsonEvent::EndObject => depth -= 1,
            JsonEvent::ObjectKey(key) if depth == 1 => sections.push((key.into(), Vec::new())),
            JsonEvent::Number(text) | JsonEvent::String(text) => sections.last_mut().unwrap().1.push(text.into()),
            _ => {}
        }
    }
    sections
}

#[test]
fn the_layout_is_what_devtools_reads() {
    #[derive(Trace)]
    struct Both<'gc> {
        strong: Gc<'gc, u8>,
        weak: Weak<'gc, u8>,
    }

    heap("").enter(|mc| {
        let target = mc.alloc(1u8);
        let _root = mc.root(mc.alloc(Both { strong: target, weak: Weak::new(mc, target) }));
        let (keys, values): (Vec<_>, Vec<_>) = sections(mc).into_iter().unzip();
        assert_eq!(keys, ["snapshot", "nodes", "edges", "trace_function_infos", "trace_tree", "samples", "strings"]);

        let numbers = |texts: &[String]| texts.iter().map(|text| text.parse().unwrap()).collect::<Vec<usize>>();
        let (header, nodes, edges, strings) = (&values[0], numbers(&values[1]), numbers(&values[2]), &values[6]);
        assert_eq!(numbers(&header[header.len() - 3..]), [nodes.len() / 6, edges.len() / 3, 0]);
        assert!(nodes.chunks(6).map(|node| node[0]).eq([9, 9, 3, 3, 3]), "two synthetic nodes, then objects");
        let described = edges.chunks(3).map(|edge| match edge[0] {
            1 => format!("[{}] {}", edge[1], edge[2]),
            kind => format!("{} {} {}", if kind == 6 { "weak" } else { "property" }, strings[edge[1]], edge[2]),
        });
        let expected = ["[0] 6", "[0] 12", "property Both.strong 18", "property Both.weak 24", "weak  18"];
        assert_eq!(described.collect::<Vec<_>>(), expected);
    });
}

/// The ids of nodes that differ in name or size.
fn ids(mc: &mut Mutator) -> BTreeMap<(String, u64), u32> {
    let snapshot = read_back(mc);
    let nodes = snapshot.nodes().iter().map(|node| &node.weight);
    let ids: BTreeMap<_, _> = nodes.map(|node| ((node.name().into(), node.self_size), node.id)).collect();
    assert_eq!(ids.values().collect::<HashSet<_>>().len(), snapshot.nodes().len());
    ids
}

#[test]
fn ids_follow_objects_and_are_not_reused() {
    serial_and_parallel(|mc| {
        let _pin = mc.pin(mc.alloc(1u8));
        let _large = mc.root(mc.alloc_slice(vec![0u8; 1 << 20]));
        let mut slices = mc.root(Vec::<Gc<[u64]>>::with_capacity(100));
        let (mut before, mut len) = (ids(mc), 0);
        let (minor, major, compact) = (Mutator::collect_minor, Mutator::collect, Mutator::compact);
        let rounds: [&[fn(&mut Mutator)]; 7] =
            [&[], &[minor], &[minor], &[major], &[compact], &[minor, minor, major], &[minor, compact, compact]];
        for collections in rounds {
            for _ in 0..10 {
                len += 1;
                slices.get_mut(mc).insert(0, mc.alloc_slice(vec![0u64; len]));
            }
            slices.get_mut(mc).retain(|slice| slice.len() % 7 != len / 10);
            collections.iter().for_each(|collect| collect(mc));

            let (after, highest) = (ids(mc), *before.values().max().unwrap());
            for (key, &id) in &after {
                assert!(before.get(key).map_or(id > highest, |&old| id == old), "{key:?}");
            }
            before = after;
        }
    });
}

#[test]
fn ids_hold_in_the_middle_of_incremental_collections() {
    exact_heap("verify, stress=incremental").enter(|mc| {
        let _kept = mc.root(mc.alloc_slice((1..100).map(|len| mc.alloc_slice(vec![0u64; len]))));
        let mut ballast = mc.root(Node::list(mc, 1));
        let slice_ids = |mc: &mut Mutator| {
            let snapshot = read_back(mc);
            let slices = snapshot.nodes().iter().filter(|node| node.weight.name() == "[u64]");
            slices.map(|node| node.weight.id).collect::<Vec<_>>()
        };
        let first = slice_ids(mc);
        while mc.stats().major_collections < 3 {
            ballast.set(mc, Node::list(mc, 20));
            mc.safepoint();
            assert_eq!(slice_ids(mc), first);
        }
        assert!(mc.stats().slices > 0);
    });
}

#[test]
fn any_name_stays_text() {
    heap("").enter(|mc| {
        let _tags = mc.root((mc.alloc(Tag::<'"'>), mc.alloc(Tag::<'\\'>), mc.alloc(Tag::<'\n'>), mc.alloc(Tag::<']'>)));
        let snapshot = read_back(mc);
        let names: Vec<_> = snapshot.nodes()[2..].iter().map(|node| node.weight.name()).collect();
        assert_eq!(names, [r#"Tag<'"'>"#, r"Tag<'\\'>", r"Tag<'\n'>", "Tag<']'>"]);
    });
}

#[test]
fn a_type_called_object_is_not_taken_for_a_literal() {
    #[derive(Trace)]
    struct Object<'gc>(Gc<'gc, u8>);

    heap("").enter(|mc| {
        let _root = mc.root(mc.alloc(Object(mc.alloc(1))));
        assert_eq!(Graph::capture(mc).objects().next().unwrap().name(), "Object");
        let snapshot = read_back(mc);
        let names = snapshot.nodes()[2..].iter().map(|node| node.weight.name());
        assert!(names.eq([std::any::type_name::<Object>(), "u8"]));
    });
}

/// Takes `room` bytes, and then fails, as does its `flush`.
#[derive(Default)]
struct Disk {
    room: usize,
    writes: usize,
    failures: usize,
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.room == 0 {
            self.flush()?;
        }
        let taken = bytes.len().min(self.room);
        self.room -= taken;
        self.writes += 1;
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.failures += 1;
        Err(io::ErrorKind::StorageFull.into())
    }
}

#[test]
fn a_failing_writer_gives_its_error_and_leaves_the_heap_usable() {
    heap("verify").enter(|mc| {
        let list = mc.root(Node::list(mc, 10_000));
        for room in [0, 1, 100_000, usize::MAX] {
            let mut disk = Disk { room, ..Disk::default() };
            assert_eq!(mc.write_snapshot(&mut disk).unwrap_err().kind(), io::ErrorKind::StorageFull);
            assert_eq!(disk.failures, 1);
            assert!(disk.writes < 20, "the writes are not buffered");
            mc.collect();
        }
        assert!(Node::values(list.get(mc)).eq(0..10_000));
        assert_eq!(read_back(mc).nodes().len(), 10_002);

        drop(list);
        assert_eq!(Graph::capture(mc).write_dot(Disk::default()).unwrap_err().kind(), io::ErrorKind::StorageFull);
        let error = tenure::profile::Timeline::new().write_svg("", Disk::default()).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
    });
}
