//! Retained sizes, against known answers, the definition, and another implementation.

use crate::shapes::{assert_snapshot_agrees, random_edges, reach, rooted, size};
use tenure::profile::Graph;
use tenure_tests::{Node, heap};

#[test]
fn known_graphs_have_known_sizes() {
    type Pointers = [Option<usize>; 2];
    // Each node's two pointers, and how many nodes each retains, in breadth-first order.
    let cases: [(&[Pointers], &[usize]); 4] = [
        (&[[Some(1), None], [Some(2), None], [None, None]], &[3, 2, 1]),
        (&[[Some(1), Some(2)], [Some(3), None], [Some(3), None], [Some(4), None], [None, None]], &[5, 1, 1, 2, 1]),
        (&[[Some(1), None], [Some(2), Some(1)], [Some(0), Some(1)]], &[3, 2, 1]),
        // A cycle with two ways in.
        (&[[Some(1), Some(2)], [Some(2), None], [Some(1), Some(3)], [None, None]], &[4, 1, 2, 1]),
    ];
    for (pointers, counts) in cases {
        heap("").enter(|mc| {
            let nodes: Vec<_> = pointers.iter().map(|_| Node::leaf(mc, 0)).collect();
            for (node, [left, right]) in nodes.iter().zip(pointers) {
                node.left.set(left.map(|index| nodes[index]));
                node.right.set(right.map(|index| nodes[index]));
            }
            let _root = mc.root(nodes[0]);
            let graph = Graph::capture(mc);
            assert_eq!(graph.objects().map(|node| node.retained_bytes() / node.bytes()).collect::<Vec<_>>(), counts);
            assert_snapshot_agrees(mc);
        });
    }
}

#[test]
fn what_two_roots_share_belongs_to_neither() {
    heap("").enter(|mc| {
        let shared = Node::list(mc, 10);
        let _roots = [(); 2].map(|()| mc.root(Node::branch(mc, 0, Some(shared), None)));
        let graph = Graph::capture(mc);
        let shared = graph.objects().nth(2).unwrap();
        assert_eq!((shared.dominator(), shared.retained_bytes()), (None, 10 * shared.bytes()));
        assert!(graph.roots().all(|root| root.retained_bytes() == shared.bytes()));
        assert_snapshot_agrees(mc);
    });
}

#[test]
fn a_node_retains_what_is_lost_without_it() {
    for seed in 0..300 {
        heap("").enter(|mc| {
            let _root = rooted(mc, &random_edges(seed));
            let graph = Graph::capture(mc);
            for node in graph.objects() {
                let kept = reach(graph.roots(), |other| other != node);
                let lost: usize = graph.objects().filter(|other| !kept.contains(&other.index())).map(size).sum();
                assert_eq!(node.retained_bytes(), size(node) + lost, "seed {seed}, {node:?}");
            }
        });
    }
}

/// These have no cycles: on tangled ones the parser stops iterating too early, and contradicts the definition.
#[test]
fn the_parser_agrees_on_random_graphs() {
    for seed in 0..300 {
        let mut edges = random_edges(seed);
        edges.iter_mut().enumerate().for_each(|(from, targets)| targets.retain(|&target| target > from));
        heap("").enter(|mc| {
            let _root = rooted(mc, &edges);
            assert_snapshot_agrees(mc);
        });
    }
}
