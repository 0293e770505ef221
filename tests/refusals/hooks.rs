//! What a safepoint does around its pause: toggle roots, observers and the log.

use crate::{
    allocator::{self, refusing},
    sweep::{Way, sweep},
};
use std::{cell::Cell, rc::Rc};
use tenure::{CollectionKind, Stats, foreign::ToggleRoot};
use tenure_tests::{Node, exact_heap, in_child};

#[test]
fn toggle_roots_are_asked_and_observers_told() {
    sweep(|mc, way| {
        let pauses = |stats: Stats| stats.minor_collections + stats.major_collections + stats.compactions;
        let (told, before) = (Rc::new(Cell::new(0)), pauses(mc.stats()));
        let count = Rc::clone(&told);
        mc.on_collection(move |pause| {
            count.set(count.get() + u64::from(pause.kind != CollectionKind::Slice || pause.live_bytes.is_some()));
        });
        let toggle = |value| ToggleRoot::new(mc, Node::leaf(mc, value), move || value % 2 == 0);
        let roots: Vec<_> = (0..400).map(toggle).collect();
        way.collect(mc);
        assert!(roots.iter().filter_map(|root| root.get(mc)).map(|node| node.value).eq((0..400).step_by(2)));
        drop(roots);
        way.collect(mc);
        assert_eq!(told.get(), pauses(mc.stats()) - before);
    });
}

#[test]
fn the_log_is_written() {
    let run = in_child("", || {
        exact_heap("log").enter(|mc| {
            let _list = mc.root(Node::list(mc, 1000));
            allocator::plan(allocator::ALL);
            refusing(|| [Way::Minor, Way::Major].map(|way| way.step(mc)));
        });
    });
    run.assert_success();
    assert!(run.stderr.contains("#1 minor (requested)") && run.stderr.contains("#2 major (requested)"), "{run:?}");
}
