//! The order and the values of the walk.

use crate::shapes::rooted;
use std::cell::RefCell;
use tenure::profile::{Graph, Node};
use tenure_tests::heap;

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
