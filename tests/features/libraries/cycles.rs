//! Serializing ends on any graph.

#[path = "../../scenarios/edges.rs"]
mod edges;

use edges::each_kind_of_edge;
use serde::{Serialize, Serializer};
use std::{cell::Cell, sync::Barrier, thread};
use tenure::{ByIdentity, Gc, GcMutex, GcOnceCell, GcRefCell, Mutator, Trace};
use tenure_tests::{exact_heap, exact_shared_heap, heap, with_stack};

#[derive(Trace, Serialize)]
struct Vertex<'gc>(GcRefCell<Vec<Gc<'gc, Vertex<'gc>>>>);

/// Each of `levels` objects has `width` pointers to the next, and the last has none.
fn ladder(mc: &Mutator, levels: usize, width: usize) -> Gc<'_, Vertex<'_>> {
    (0..levels).fold(mc.alloc(Vertex(Vec::new().into())), |below, _| mc.alloc(Vertex(vec![below; width].into())))
}

fn error(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_err().to_string()
}

#[test]
fn a_cycle_through_each_kind_of_edge_is_refused() {
    macro_rules! check {
        ($($edge:ty: |$mc:pat_param, $cell:ident, $node:ident| $tie:expr;)+) => {$({
            #[derive(Trace, Serialize, Default)]
            struct Node<'gc>($edge);

            heap("").enter(|mc| {
                let $node = mc.alloc(Node::default());
                let ($mc, $cell) = (&*mc, &$node.0);
                let _ = $tie;
                for message in [error(&$node), error(&*$node)] {
                    assert!(message.contains("cannot serialize a cycle") && message.contains("Node"), "{message}");
                }
            });
        })+};
    }

    each_kind_of_edge!(check);
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "an unoptimized build needs more than the 32 KiB of stack allowed there")]
fn acyclic_data_is_written_in_full_with_its_shared_objects() {
    heap("").enter(|mc| {
        assert_eq!(serde_json::to_string(&ladder(mc, 2, 2)).unwrap(), "[[[],[]],[[],[]]]");
        assert_eq!(serde_json::to_string(&ladder(mc, 200, 1)).unwrap().len(), 2 * 201);
    });
}

#[test]
fn a_long_list_is_refused_on_any_stack() {
    for stack in [64 << 10, 2 << 20] {
        with_stack(stack, || exact_heap("").enter(|mc| assert!(error(&ladder(mc, 100_000, 1)).contains("this deep"))));
    }
}

#[test]
fn a_cycle_back_to_a_lock_that_the_caller_holds_is_an_error() {
    #[derive(Trace, Serialize)]
    struct Node<'gc>(GcMutex<Option<Gc<'gc, Node<'gc>>>>);

    heap("").enter(|mc| {
        let node = mc.alloc(Node(GcMutex::new(None)));
        let mut guard = node.0.lock();
        *guard = Some(node);
        assert!(error(&*guard).contains("stays locked"));
    });
}

#[test]
fn two_threads_that_serialize_one_cycle_from_both_ends_do_not_deadlock() {
    static BOTH_HOLD_A_LOCK: Barrier = Barrier::new(2);

    #[derive(Trace)]
    struct Meeting;

    impl Serialize for Meeting {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            thread_local!(static HAS_MET: Cell<bool> = const { Cell::new(false) });
            if !HAS_MET.replace(true) {
                BOTH_HOLD_A_LOCK.wait();
            }
            serializer.serialize_unit()
        }
    }

    #[derive(Trace, Serialize)]
    struct Node<'gc>(GcMutex<(Meeting, Option<Gc<'gc, Node<'gc>>>)>);

    let heap = exact_shared_heap("");
    let ends = heap.enter(|mc| {
        let [a, b] = [(); 2].map(|()| mc.alloc(Node(GcMutex::new((Meeting, None)))));
        (a.0.lock().1, b.0.lock().1) = (Some(b), Some(a));
        [a, b].map(|end| mc.handle(end))
    });
    thread::scope(|scope| {
        for end in &ends {
            scope.spawn(|| heap.enter(|mc| assert!(error(&end.get(mc)).contains("cycle"))));
        }
    });
}

#[test]
fn it_ends_if_the_pointer_that_leads_back_is_left_out() {
    #[derive(Trace, Serialize)]
    struct Family<'gc> {
        child: GcOnceCell<Gc<'gc, Family<'gc>>>,
        #[serde(skip)]
        parent: Option<ByIdentity<'gc, Family<'gc>>>,
    }

    heap("").enter(|mc| {
        let parent = mc.alloc(Family { child: GcOnceCell::new(), parent: None });
        parent.child.get_or_init(|| mc.alloc(Family { child: GcOnceCell::new(), parent: Some(ByIdentity(parent)) }));
        assert_eq!(serde_json::to_string(&parent).unwrap(), r#"{"child":{"child":null}}"#);
    });
}
