//! Containers whose slots are gathered in batches, and objects that wait while their buffers are.

#![forbid(unsafe_code)]

use indexmap::IndexMap;
use std::collections::{BTreeMap, LinkedList, VecDeque};
use tenure::{Gc, Mutator, Trace};
use tenure_tests::{Link, Node, exact_heap};

/// More than a tracer's buffer holds.
const LONGEST: usize = 40;

#[derive(Trace)]
struct Owner<'gc> {
    vector: Vec<Link<'gc>>,
    ring: VecDeque<Link<'gc>>,
    list: LinkedList<Link<'gc>>,
    #[expect(clippy::vec_box, reason = "it puts a buffer behind each element")]
    nested: BTreeMap<usize, Vec<Box<Link<'gc>>>>,
    keyed: IndexMap<Gc<'gc, usize>, Link<'gc>>,
}

impl<'gc> Owner<'gc> {
    fn new(mc: &'gc Mutator, len: usize) -> Self {
        let links = || (0..len).map(|_| Link::default());
        // Filling it from the middle leaves it in two parts.
        let mut ring = VecDeque::with_capacity(len);
        (0..len)
            .for_each(|at| if at % 2 == 0 { ring.push_back(Link::default()) } else { ring.push_front(None.into()) });
        Self {
            vector: links().collect(),
            ring,
            list: links().collect(),
            nested: links().map(|link| vec![Box::new(link)]).enumerate().collect(),
            keyed: (0..len).map(|key| mc.alloc(key)).zip(links()).collect(),
        }
    }

    fn links(&self) -> impl Iterator<Item = &Link<'gc>> {
        let nested = self.nested.values().flatten().map(|link| &**link);
        self.vector.iter().chain(&self.ring).chain(&self.list).chain(nested).chain(self.keyed.values())
    }
}

#[test]
fn every_element_is_traced_and_remembered_whatever_the_length() {
    for options in ["verify, workers=1", "verify, workers=4, force-parallel"] {
        exact_heap(options).enter(|mc| {
            let owners = mc.root(mc.alloc_slice((0..=LONGEST).map(|len| mc.alloc(Owner::new(mc, len)))));
            let minor = Mutator::collect_minor as fn(&mut Mutator);
            // The owners are young, then aged, then old, and then remembered by each kind of pass in turn.
            for (round, collect) in (0..).zip([minor, minor, minor, Mutator::collect, Mutator::compact, minor]) {
                let values = || round * 1_000_000..;
                for owner in owners.get(mc).iter() {
                    owner.links().zip(values()).for_each(|(link, value)| link.set(Some(Node::leaf(mc, value))));
                }
                collect(mc);
                for (len, owner) in owners.get(mc).iter().enumerate() {
                    assert!(owner.links().map(|link| link.get().unwrap().value).eq(values().take(5 * len)));
                    assert!(owner.keyed.keys().map(|key| **key).eq(0..len));
                }
            }
        });
    }
}

#[test]
fn each_object_that_waits_for_its_buffer_is_scanned_once() {
    #[derive(Trace)]
    struct Branch<'gc>(Vec<Gc<'gc, Branch<'gc>>>);

    fn grow(mc: &Mutator, depth: u32, width: usize) -> Gc<'_, Branch<'_>> {
        mc.alloc(Branch((0..if depth == 0 { 0 } else { width }).map(|_| grow(mc, depth - 1, width)).collect()))
    }

    fn count(branch: &Branch<'_>) -> u64 {
        1 + branch.0.iter().map(|child| count(child)).sum::<u64>()
    }

    for options in ["workers=1", "workers=3", "workers=4, force-parallel"] {
        // A chain, in which nothing else is left to do meanwhile, and a tree that fills the queue.
        for (depth, width, objects) in [(100, 1, 101), (3, 30, 27_931)] {
            exact_heap(options).enter(|mc| {
                let trunk = mc.root(grow(mc, depth, width));
                mc.collect_minor();
                assert_eq!(mc.stats().objects_scanned, objects);
                mc.collect();
                // Once more to promote it, and once to mark it.
                assert_eq!((mc.stats().objects_scanned, mc.stats().objects_dropped), (3 * objects, 0));
                assert_eq!(count(&trunk.get(mc)), objects);
            });
        }
    }
}
