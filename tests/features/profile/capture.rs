//! Capturing a graph, and finding objects and paths in it.

use crate::shapes::{named, read_back};
use std::{
    sync::{
        Barrier,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};
use tenure::{
    Gc, GcMutex, GcVec, Heap, Trace,
    profile::{FindError, Graph},
};
use tenure_tests::{DropCounter, Node, exact_heap, heap};

#[test]
fn the_heap_is_left_as_it_was() {
    exact_heap("verify").enter(|mc| {
        let old = mc.root(Node::tree(mc, 6));
        mc.collect();
        // Only a dirty card knows of this list.
        old.get(mc).left.set(Some(Node::list(mc, 100)));
        let drops = DropCounter::default();
        mc.alloc(drops.track());
        let state = |mc: &tenure::Mutator| {
            let (stats, young) = (mc.stats(), old.get(mc).left.get().unwrap());
            (Gc::as_ptr(young).addr(), stats.bytes_allocated, stats.minor_collections, stats.major_collections)
        };

        let before = state(mc);
        let census = Graph::capture(mc).census();
        read_back(mc);
        assert_eq!((state(mc), drops.count()), (before, 0));
        assert_eq!(Graph::capture(mc).census(), census);

        mc.collect_minor();
        assert!(Node::values(old.get(mc).left.get().unwrap()).eq(0..100));
        assert_eq!(drops.count(), 1);
    });
}

#[test]
fn an_empty_heap_has_an_empty_graph() {
    heap("").enter(|mc| {
        let graph = Graph::capture(mc);
        assert_eq!((graph.census().total().count, graph.retainers().sets().len()), (0, 0));
        assert_eq!(graph.walk(7, |_| 0, |_, _, sum| *sum += 1), 7);
        assert_eq!(read_back(mc).nodes().len(), 1);
    });
}

#[test]
fn find_says_why_it_refuses() {
    let graph = heap("").enter(|mc| {
        let kept = mc.root((mc.alloc_str("small"), mc.alloc_slice(vec![0u8; 1 << 20]), mc.alloc(())));
        let graph = Graph::capture(mc);
        let (small, large, empty) = kept.get(mc);
        let found = [graph.find(mc, small), graph.find(mc, large), graph.find(mc, empty)];
        assert_eq!(found.map(|node| node.unwrap().name()), ["str", "[u8]", "()"]);
        assert_eq!(graph.find(mc, mc.alloc(1)), Err(FindError::Absent));

        read_back(mc);
        assert!(graph.find(mc, kept.get(mc).0).is_ok());
        mc.collect_minor();
        assert_eq!(graph.find(mc, kept.get(mc).0), Err(FindError::Stale));
        graph
    });
    heap("").enter(|mc| assert_eq!(graph.find(mc, mc.alloc(1)), Err(FindError::OtherHeap)));
}

#[derive(Trace)]
struct Vm<'gc> {
    globals: Vec<Gc<'gc, Closure<'gc>>>,
}

#[derive(Trace)]
struct Closure<'gc> {
    upvalues: GcVec<'gc, Value<'gc>>,
}

#[derive(Trace)]
enum Value<'gc> {
    Pair(u8, Gc<'gc, (Gc<'gc, Str>,)>),
}

#[derive(Trace)]
struct Str;

#[test]
fn a_path_names_the_root_and_the_fields() {
    heap("").enter(|mc| {
        let upvalues = GcVec::with_capacity(mc, 4);
        upvalues.push(mc, Value::Pair(0, mc.alloc((mc.alloc(Str),))));
        let (_vm, line) = (mc.root(Vm { globals: vec![mc.alloc(Closure { upvalues })] }), line!());
        let graph = Graph::capture(mc);
        let steps = "Vm.globals -> Closure.upvalues -> Value::Pair.1 -> (Gc<Str>,) -> Str";
        assert_eq!(named(&graph, "Str").path().to_string(), format!("root at {}:{line} -> {steps}", file!()));
    });
}

#[test]
fn a_path_is_the_shortest_and_folds_repeats() {
    heap("").enter(|mc| {
        let list = mc.root(Node::list(mc, 50));
        let graph = Graph::capture(mc);
        assert!(graph.objects().last().unwrap().path().to_string().ends_with(" -> Node.left (49 times) -> Node"));

        let nodes: Vec<_> = std::iter::successors(Some(list.get(mc)), |node| node.left.get()).collect();
        nodes[0].right.set(Some(nodes[48]));
        let (last, line) = (mc.handle(nodes[49]), line!());
        let graph = Graph::capture(mc);
        let path = |node| graph.find(mc, node).unwrap().path().to_string();
        assert!(path(list.get(mc).right.get().unwrap()).ends_with(" -> Node.right -> Node"));
        assert_eq!(path(last.get(mc)), format!("root at {}:{line} -> Node", file!()));
    });
}

#[test]
fn a_path_folds_steps_that_take_turns() {
    heap("").enter(|mc| {
        let zigzag =
            |rest, n| if n % 2 == 0 { Node::branch(mc, n, rest, None) } else { Node::branch(mc, n, None, rest) };
        let _root = mc.root((0..12).rfold(None, |rest, n| Some(zigzag(rest, n))));
        let path = Graph::capture(mc).objects().last().unwrap().path().to_string();
        assert_eq!(path.split_once(" -> ").unwrap().1, "{Node.left -> Node.right} (5 times) -> Node.left -> Node");
    });
}

#[test]
fn a_pin_is_a_root_while_its_guard_exists() {
    heap("verify").enter(|mc| {
        let list = Node::list(mc, 3);
        let pins = (mc.pin(list), mc.pin(list));
        for _ in 0..2 {
            let graph = Graph::capture(mc);
            assert_eq!(graph.roots().len(), 1);
            assert_eq!(graph.objects().next().unwrap().path().to_string(), "pin -> Node");
            let total = graph.census().total();
            assert_eq!((total.count, total.pinned_bytes * 3), (3, total.bytes));
            mc.compact();
        }
        drop(pins);
        assert_eq!(Graph::capture(mc).objects().len(), 0);
    });
}

#[test]
fn a_shared_heap_is_captured_while_other_threads_run() {
    #[derive(Trace)]
    struct Slot<'gc>(GcMutex<Gc<'gc, [Gc<'gc, u64>]>>);

    const THREADS: usize = 3;
    let heap = Heap::builder().shared().options("nursery=64K").build().unwrap();
    let (ready, is_done) = (Barrier::new(THREADS + 1), AtomicBool::new(false));
    let churn = || {
        heap.enter(|mc| {
            let slot = mc.root(mc.alloc(Slot(GcMutex::new(mc.alloc_slice([mc.alloc(0u64), mc.alloc(0u64)])))));
            mc.outside(|| ready.wait());
            while !is_done.load(Relaxed) {
                *slot.get(mc).0.lock() = mc.alloc_slice([mc.alloc(1u64), mc.alloc(2u64)]);
                mc.safepoint();
            }
        })
    };
    let observe = || {
        ready.wait();
        heap.enter(|mc| {
            let look = |_| {
                let snapshot = read_back(mc);
                let slots = snapshot.nodes().iter().filter(|node| node.weight.name() == "Slot");
                let mut ids: Vec<_> = slots.map(|node| node.weight.id).collect();
                ids.sort_unstable();
                let numbers = Graph::capture(mc).census().of::<u64>().count;
                mc.collect_minor();
                (ids, numbers)
            };
            (0..30).map(look).collect::<Vec<_>>()
        })
    };
    let seen = thread::scope(|scope| {
        (0..THREADS).for_each(|_| drop(scope.spawn(churn)));
        let seen = scope.spawn(observe).join();
        is_done.store(true, Relaxed);
        seen.unwrap()
    });
    assert_eq!((seen[0].0.len(), seen[0].1), (THREADS, 2 * THREADS as i64));
    assert!(seen.iter().all(|each| *each == seen[0]), "{seen:?}");
}
