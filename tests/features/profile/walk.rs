//! The order and the values of the walk.

use crate::shapes::{build, rooted};
use std::cell::RefCell;
use tenure::profile::{Graph, Node, Visit};
use tenure_tests::{heap, panic_message};

#[test]
fn each_pointer_is_entered_and_left_once() {
    heap("").enter(|mc| {
        // A diamond, with a pointer from its bottom to its top.
        let _root = rooted(mc, &[vec![1, 2], vec![3], vec![3], vec![0]]);
        let graph = Graph::capture(mc);
        let label = |node: Node| graph.objects().position(|other| other == node).map_or("r".into(), |n| n.to_string());
        let log = RefCell::new(Vec::new());
        let nested = graph.walk(
            String::new(),
            |visit| {
                let parent = visit.parent.map(label).unwrap_or_default();
                log.borrow_mut().push(format!("{parent}>{}", label(visit.node)));
                if visit.is_first { label(visit.node) } else { "again".into() }
            },
            |visit, own, parent| {
                log.borrow_mut().push(format!("<{}", label(visit.node)));
                *parent += &format!("({own})");
            },
        );
        assert_eq!(nested, "(r(0(1(3(again)))(2(again))))");
        assert_eq!(log.take().join(" "), ">r r>0 0>1 1>3 3>0 <0 <3 <1 0>2 2>3 <3 <2 <0 <r");
    });
}

/// What a walk from the objects at `starts` enters, each with the path that its parents passed down.
fn paths(edges: &[Vec<usize>], starts: &[usize], skips: impl Fn(&str) -> bool) -> String {
    heap("").enter(|mc| {
        let vertices = mc.root(build(mc, edges));
        let graph = Graph::capture(mc);
        let nodes = Vec::from_iter(vertices.get_ref(mc).iter().map(|&vertex| graph.find(mc, vertex).unwrap()));
        let (mut entered, mut left) = (Vec::new(), 0);
        let enter = |visit: Visit, above: &String| {
            assert_eq!(visit.parent.is_none(), above.is_empty());
            let path = format!("{above}{}", nodes.iter().position(|&node| node == visit.node).unwrap());
            (!skips(&path)).then_some(path).inspect(|path| {
                entered.push(if visit.is_first { path.clone() } else { format!("({path})") });
            })
        };
        graph.walk_from(starts.iter().map(|&start| nodes[start]), String::new(), enter, |_, _, _| left += 1);
        assert_eq!(left, entered.len());
        entered.join(" ")
    })
}

#[test]
fn a_walk_starts_where_it_is_told_and_passes_values_down() {
    let diamond = [vec![1, 2], vec![3], vec![3], vec![]];
    assert_eq!(paths(&diamond, &[], |_| false), "");
    assert_eq!(paths(&diamond, &[2, 1, 3], |_| false), "2 23 1 (13) (3)");
}

#[test]
fn a_skipped_subgraph_is_entered_only_by_another_pointer() {
    let diamond = [vec![1, 2], vec![3], vec![3], vec![4], vec![]];
    assert_eq!(paths(&diamond, &[0], |path| path.ends_with('3')), "0 01 02");
    assert_eq!(paths(&diamond, &[0], |path| path == "013"), "0 01 02 023 0234");
    assert_eq!(paths(&diamond, &[0, 3], |path| path == "0"), "3 34");
}

#[test]
fn a_start_of_another_graph_is_refused() {
    heap("").enter(|mc| {
        let _root = mc.root(mc.alloc(0));
        let (first, second) = (Graph::capture(mc), Graph::capture(mc));
        let walk = || first.walk_from(second.objects(), (), |_, ()| Some(()), |_, (), ()| {});
        assert!(panic_message(walk).contains("another graph"));
    });
}
