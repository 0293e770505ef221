//! Shapes on which a recursive tool would overflow the stack, and a quadratic one would never finish.

use crate::shapes::rooted;
use std::io;
use tenure::profile::Graph;
use tenure_tests::exact_heap;

const LEN: usize = 300_000;

/// Runs every tool, and returns how many objects the second vertex dominates directly.
fn profile(edges: impl Fn(usize) -> Vec<usize>) -> usize {
    exact_heap("").enter(|mc| {
        let _root = rooted(mc, &(0..LEN).map(edges).collect::<Vec<_>>());
        mc.write_snapshot(io::sink()).unwrap();
        let graph = Graph::capture(mc);
        let total = graph.census().total();
        assert_eq!(total.count, LEN as i64);
        assert_eq!(graph.retainers_by(|_| false).sets().map(|(_, tally)| tally).collect::<Vec<_>>(), [total]);
        assert_eq!(graph.roots().next().unwrap().retained_bytes() as i64, total.bytes + total.owned_bytes);
        assert!(graph.objects().last().unwrap().path().to_string().len() < 200);
        graph.objects().filter(|node| node.dominator() == graph.objects().nth(1)).count()
    })
}

#[test]
fn a_doubly_linked_ring() {
    assert_eq!(profile(|n| vec![(n + 1) % LEN, (n + LEN - 1) % LEN]), 0);
}

#[test]
fn a_list_whose_nodes_all_point_to_its_ends() {
    assert_eq!(profile(|n| vec![(n + 1) % LEN, 0, LEN - 1]), 1);
}

#[test]
fn a_list_with_an_array_of_its_nodes() {
    assert_eq!(profile(|n| if n == 0 { (1..LEN).collect() } else { vec![(n + 1) % LEN] }), 0);
}

/// The worst case of the algorithms that climb the dominator tree.
#[test]
fn a_list_that_ends_in_a_fan_that_its_head_reaches_too() {
    let edges = |n| match n {
        0 => [1].into_iter().chain(LEN / 2 + 1..LEN).collect(),
        n if n < LEN / 2 => vec![n + 1],
        n if n == LEN / 2 => (n + 1..LEN).collect(),
        _ => vec![],
    };
    assert_eq!(profile(edges), 1);
}
