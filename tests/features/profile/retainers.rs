//! Retainer sets.

use crate::shapes::{Tag, named, random_edges, reach, rooted};
use std::collections::{BTreeSet, HashMap};
use tenure::{Gc, GcCell, Trace, profile::Graph};
use tenure_tests::{Rng, heap, panic_message};

#[derive(Trace)]
struct Holder<'gc, const N: usize>(GcCell<Gc<'gc, Gc<'gc, Tag<'x'>>>>);

#[test]
fn a_set_past_eight_members_is_many() {
    heap("").enter(|mc| {
        let shared = mc.alloc(mc.alloc(Tag::<'x'>));
        macro_rules! holders {
            ($($n:literal)*) => { mc.root(($(mc.alloc(Holder::<$n>(GcCell::new(shared))),)*)) };
        }
        let _eight = (holders!(1 2 3 4), holders!(5 6 7 8 8));
        let ninth = mc.alloc(Holder::<9>(GcCell::new(shared)));
        let ninth = mc.root(ninth);

        let graph = Graph::capture(mc);
        let retainers = graph.retainers();
        assert!(retainers.of(named(&graph, "Tag<'x'>")).names().is_none());
        let only_shared = retainers.clone().filter(|node| !node.is_mutable());
        assert!(only_shared.sets().map(|(set, tally)| (set.to_string(), tally.count)).eq([("many".into(), 2)]));

        drop(ninth);
        let later = Graph::capture(mc);
        let names = later.retainers().of(named(&later, "Tag<'x'>")).names().unwrap();
        assert!(names.eq((1..=8).map(|n| format!("Holder<{n}>"))));
        assert_eq!(panic_message(|| retainers.of(named(&later, "Tag<'x'>"))), "the node belongs to another graph");
    });
}

#[test]
fn a_retainer_hides_those_behind_it() {
    heap("").enter(|mc| {
        let holder = mc.alloc(Holder::<0>(GcCell::new(mc.alloc(mc.alloc(Tag)))));
        let (_root, line) = (mc.root(holder), line!());
        let root = format!("{{root at {}:{line}}}", file!());
        let graph = Graph::capture(mc);
        let sums = |retainers: tenure::profile::Retainers| -> Vec<_> {
            retainers.sets().map(|(set, tally)| (set.to_string(), tally.count)).collect()
        };
        assert_eq!(sums(graph.retainers()), [("{Holder<0>}".into(), 2), (root.clone(), 1)]);
        assert_eq!(sums(graph.retainers_by(|_| false)), [(root, 3)]);
        assert!(graph.retainers().to_string().lines().nth(1).unwrap().ends_with("  {Holder<0>}"));
    });
}

#[test]
fn sets_match_their_definition_on_random_graphs() {
    for seed in 0..300 {
        heap("").enter(|mc| {
            let vertices = crate::shapes::build(mc, &random_edges(seed));
            let mut rng = Rng::new(seed);
            let mut pick = || vertices[rng.below(vertices.len())];
            let _roots = (
                mc.root(pick()),
                mc.root(mc.alloc([pick(); 1])),
                mc.root(mc.alloc([pick(); 2])),
                mc.root(mc.alloc([pick(), pick(), pick()])),
                rooted(mc, &[vec![0]]),
            );
            let graph = Graph::capture(mc);
            let is_chosen = |node: &tenure::profile::Node| node.name() != "Vertex" || rng.below(4) == 0;
            let chosen: Vec<_> = graph.roots().chain(graph.objects()).filter(is_chosen).collect();

            let mut expected = HashMap::<_, BTreeSet<_>>::new();
            for retainer in &chosen {
                for index in reach(retainer.edges().map(|edge| edge.target), |node| !chosen.contains(&node)) {
                    expected.entry(index).or_default().insert(retainer.name());
                }
            }
            let retainers = graph.retainers_by(|node| chosen.contains(&node));
            for node in graph.objects() {
                assert_eq!(
                    retainers.of(node).names().unwrap().collect::<BTreeSet<_>>(),
                    expected[&node.index()],
                    "seed {seed}"
                );
            }
        });
    }
}
