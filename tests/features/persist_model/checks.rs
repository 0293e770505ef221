//! What must hold after a load. The fuzzer shares this file.

use crate::{
    outline::outline,
    types::{Counted, Graph, Value},
};
use std::{fmt::Debug, sync::LazyLock};
use tenure::{Gc, Heap, HeapBuilder, Mutator, persist::ErrorKind};

/// The most bytes that are left free in a heap with a limit.
pub const MAX_ROOM: usize = 8 << 10;

/// A serde format.
pub trait Files: Copy + Debug {
    fn write(self, graph: &Graph<'_>) -> Vec<u8>;

    fn read<'gc>(self, mc: &'gc Mutator, file: &[u8]) -> Result<Graph<'gc>, (ErrorKind, String)>;
}

pub fn verified() -> HeapBuilder {
    Heap::builder().ignore_env().options("verify,repeatable,workers=1")
}

/// Checks that a saved file loads, in a heap of its own, as the graph with this outline.
pub fn check_saved_file(format: impl Files, file: &[u8], expected: &[String]) {
    with_heap(verified(), |mc| {
        let graph = format.read(mc, file).unwrap_or_else(|(_, message)| panic!("{format:?}: {message}"));
        let loaded = outline(mc, &graph);
        assert_eq!(loaded.lines, expected, "{format:?}");
        assert_eq!(loaded.strays, 0, "{format:?}: an object that was only weakly reachable came back");
        let graph = mc.root(graph);
        collect_each_way(mc, |mc| assert_eq!(outline(mc, graph.get_ref(mc)).lines, expected, "{format:?}"));
    });
}

/// Checks that the bytes give an error and leave the heap usable, or give a graph that can be collected and saved.
///
/// With a `room`, the heap has a limit, and is about that many bytes short of it.
pub fn check_any_file(format: impl Files, file: &[u8], room: Option<usize>) -> Result<(), ErrorKind> {
    let (saved, lines) = with_heap(if room.is_some() { limited() } else { verified() }, |mc| {
        let older = mc.root(mc.alloc_str("older"));
        room.into_iter().for_each(|room| fill(mc, room));
        let loaded = format.read(mc, file).map(|graph| mc.root(graph));
        if room.is_some() {
            // An outline allocates, so the garbage has to go first.
            mc.collect();
        }
        let outcome = match loaded {
            Ok(graph) => {
                let lines = outline(mc, graph.get_ref(mc)).lines;
                let saved = format.write(graph.get_ref(mc));
                collect_each_way(mc, |mc| assert_eq!(outline(mc, graph.get_ref(mc)).lines, lines));
                Ok((saved, lines))
            }
            Err((kind, _)) => {
                check_usable(format, mc);
                Err(kind)
            }
        };
        assert_eq!(&*older.get(mc), "older");
        outcome
    })?;
    check_saved_file(format, &saved, &lines);
    Ok(())
}

fn check_usable(format: impl Files, mc: &mut Mutator) {
    mc.collect_minor();
    mc.collect();
    let graph = Graph { values: vec![Value::Text(Gc::thin(mc.alloc_str("later")))], ..Graph::default() };
    let copy = format.read(mc, &format.write(&graph)).expect("a load works after one has failed");
    assert_eq!(outline(mc, &copy).lines, outline(mc, &graph).lines);
}

/// Runs the body in a new heap, which must drop each node once.
fn with_heap<R>(builder: HeapBuilder, body: impl FnOnce(&mut Mutator) -> R) -> R {
    let before = Counted::undropped();
    let result = builder.build().unwrap().enter(body);
    assert_eq!(Counted::undropped(), before, "a node was leaked, or dropped twice");
    result
}

fn collect_each_way(mc: &mut Mutator, check: impl Fn(&Mutator)) {
    for collect in [Mutator::collect_minor, Mutator::collect, Mutator::compact] {
        collect(mc);
        check(mc);
    }
}

fn limited() -> HeapBuilder {
    verified().max_heap(1 << 20)
}

/// Fills a limited heap with garbage, as the smallest limit is far more than a short file needs.
fn fill(mc: &Mutator, room: usize) {
    const PIECE: usize = 1000;
    static TEXT: LazyLock<String> = LazyLock::new(|| " ".repeat(PIECE));
    static PIECES_THAT_FIT: LazyLock<usize> =
        LazyLock::new(|| with_heap(limited(), |mc| std::iter::from_fn(|| mc.try_alloc_str(&TEXT).ok()).count()));

    let bytes = *PIECES_THAT_FIT * PIECE - room;
    for start in (0..bytes).step_by(PIECE) {
        _ = mc.try_alloc_str(&TEXT[..PIECE.min(bytes - start)]);
    }
}
