//! Profiling while a thread is inside more than one `enter`.

use tenure::profile::Graph;
use tenure_tests::{Node, exact_heap, panic_message};

#[test]
fn a_heap_whose_objects_may_be_borrowed_is_refused() {
    let heap = exact_heap("");
    heap.enter(|outer| {
        let messages = [
            heap.enter(|again| panic_message(|| Graph::capture(again))),
            heap.enter(|_| panic_message(|| Graph::capture(outer))),
            exact_heap("").enter(|_| panic_message(|| Graph::capture(outer))),
        ];
        assert!(messages.iter().all(|message| message.contains("cannot be profiled")), "{messages:#?}");
    });
}

#[test]
fn the_inner_heap_is_captured_unless_it_keeps_a_pointer_of_the_outer_one() {
    exact_heap("").enter(|outer| {
        exact_heap("").enter(|inner| {
            let _list = inner.root(Node::list(inner, 3));
            assert_eq!(Graph::capture(inner).objects().len(), 3);
            let _stray = inner.root(outer.alloc(7u8));
            assert!(panic_message(|| Graph::capture(inner)).contains("another heap"));
        });
    });
}
