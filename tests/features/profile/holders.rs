//! The objects that hold roots and handles.

use crate::shapes::named;
use std::collections::HashMap;
use tenure::{Gc, GcMutex, GcRefCell, GcVec, Handle, HandleSet, Root, Trace, profile::Graph};
use tenure_tests::heap;

#[derive(Trace)]
struct Widget {
    parent: GcRefCell<Option<Handle<Widget>>>,
}

#[test]
fn a_leaking_handle_is_named_with_its_holder() {
    heap("").enter(|mc| {
        let widget = mc.alloc(Widget { parent: None.into() });
        let (handle, line) = (mc.handle(widget), line!());
        *widget.parent.borrow_mut() = Some(handle);
        mc.collect();
        let (graph, name) = (Graph::capture(mc), format!("root at {}:{line} held by Widget", file!()));
        let widget = named(&graph, "Widget");
        assert!(graph.roots().next().unwrap().holders().eq([widget]));
        assert_eq!(widget.holders().len(), 0);
        assert_eq!(widget.path().to_string(), format!("{name} -> Widget"));
        assert!(graph.retainers().to_string().contains(&format!("{{{name}}}")));
    });
}

#[test]
fn holders_are_found_through_containers_and_cells() {
    #[derive(Trace)]
    struct Listed(Vec<Handle<u8>>);
    #[derive(Trace)]
    struct Locked(GcMutex<HashMap<u8, Box<Handle<u8>>>>);
    #[derive(Trace)]
    enum Rooting {
        Big(Root<[Gc<'static, u8>; 9]>),
    }

    heap("").enter(|mc| {
        let handle = || mc.handle(mc.alloc(0u8));
        let growing = GcVec::new();
        growing.push(mc, handle());
        let listed = mc.alloc(Listed(vec![handle()]));
        let locked = mc.alloc(Locked(GcMutex::new([(0, handle().into())].into())));
        let _free = handle();
        let _kept = mc.root((listed, locked, growing, mc.alloc(Rooting::Big(mc.root([mc.alloc(0u8); 9])))));
        let graph = Graph::capture(mc);
        let mut holders = Vec::from_iter(graph.roots().map(|root| root.name().split(" held by ").nth(1)));
        holders.sort_unstable();
        assert_eq!(holders, [None, None, Some("GcVec<Handle<u8>>"), Some("Listed"), Some("Locked"), Some("Rooting")]);
    });
}

#[test]
fn each_live_holder_of_a_clone_counts_once() {
    #[derive(Trace)]
    struct Holder<const N: usize>([Handle<u8>; 2]);

    let foreign = heap("").enter(|mc| mc.handle(mc.alloc(0u8)));
    heap("").enter(|mc| {
        let handle = mc.handle(mc.alloc(0u8));
        macro_rules! holders {
            ($($n:literal)*) => { ($(mc.alloc(Holder::<$n>([handle.clone(), handle.clone()])),)*) };
        }
        let _dead = holders!(0);
        let _kept = mc.root((holders!(2 1 1), mc.alloc(foreign)));
        let more = mc.root(holders!(3 4));
        let mut held = || {
            let graph = Graph::capture(mc);
            let held = graph.roots().filter_map(|root| Some((root.name().split_once(" held by ")?.1, root.holders())));
            Vec::from_iter(held.map(|(names, holders)| format!("{}: {names}", holders.len())))
        };
        assert_eq!(held(), ["5: Holder<1> and Holder<2> and Holder<3> and others"]);
        drop(more);
        assert_eq!(held(), ["3: Holder<1> and Holder<2>"]);
    });
}

#[test]
fn a_set_leads_only_to_the_targets_that_have_tokens() {
    heap("").enter(|mc| {
        let set = mc.root(HandleSet::new(mc));
        let _token = set.get(mc).insert(mc, mc.alloc(0u8));
        drop(set.get(mc).insert(mc, mc.alloc(0u16)));
        let census = Graph::capture(mc).census();
        assert_eq!((census.of::<u8>().count, census.of::<u16>().count), (1, 0));
    });
}
