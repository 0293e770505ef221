//! Minor collections keep a structure together, in the order in which a program walks it.

#![forbid(unsafe_code)]

use std::{iter, ptr};
use tenure::{Gc, GcCell, GcRefCell, Mutator, Trace};
use tenure_tests::exact_heap;

/// A step of a walk that is longer than this is one that the processor has not seen coming.
const JUMP_BYTES: usize = 1024;

fn address<T>(object: Gc<'_, T>) -> usize {
    ptr::from_ref::<T>(&object).addr()
}

/// Passes the addresses that `walk` gives to `check`, after the copy to a survivor block and after the promotion.
fn after_each_copy(mc: &mut Mutator, walk: impl Fn(&Mutator) -> Vec<usize>, check: impl Fn(&[usize])) {
    let (bytes, objects) = (mc.stats().bytes_allocated, walk(mc).len());
    for copies in [1, 2] {
        mc.collect_minor();
        assert_eq!((mc.stats().bytes_copied, mc.stats().bytes_promoted), (copies * bytes, (copies - 1) * bytes));
        let addresses = walk(mc);
        assert_eq!(addresses.len(), objects);
        check(&addresses);
    }
}

/// There are some at the ends of blocks, and where a worker has stolen.
#[track_caller]
fn assert_rare(addresses: &[usize], is_out_of_order: impl Fn(usize, usize) -> bool) {
    let count = addresses.windows(2).filter(|step| is_out_of_order(step[0], step[1])).count();
    assert!(count < addresses.len() / 100, "{count} of {} steps are out of order", addresses.len());
}

fn is_jump(from: usize, to: usize) -> bool {
    from.abs_diff(to) > JUMP_BYTES
}

/// Tests trees of `$node`, which has `$arity` children, each in a cell that `$cells` lends.
macro_rules! trees {
    ($name:ident, $arity:literal, $depth:literal, $node:ty, $new:expr, |$this:ident| $cells:expr) => {
        mod $name {
            use super::*;

            type Link<'gc> = GcCell<Option<Gc<'gc, Node<'gc>>>>;

            #[derive(Trace)]
            struct Node<'gc>($node);

            fn cell<'gc, R>($this: &Node<'gc>, index: usize, with: impl FnOnce(&Link<'gc>) -> R) -> R {
                with(&$cells[index])
            }

            fn build<'gc>(mc: &'gc Mutator, depth: u32, is_top_down: bool, turns: &[usize]) -> Gc<'gc, Node<'gc>> {
                let early = is_top_down.then(|| mc.alloc(Node($new)));
                let children = [(); $arity].map(|()| (depth > 0).then(|| build(mc, depth - 1, is_top_down, turns)));
                let node = early.unwrap_or_else(|| mc.alloc(Node($new)));
                iter::zip(turns, children).for_each(|(&index, child)| cell(&node, index, |link| link.set(child)));
                node
            }

            fn walk(node: Gc<'_, Node<'_>>, turns: &[usize], addresses: &mut Vec<usize>) {
                addresses.push(address(node));
                let children = turns.iter().filter_map(|&index| cell(&node, index, GcCell::get));
                children.for_each(|child| walk(child, turns, addresses));
            }

            /// Builds and walks the children in the order of the fields, and starting from the second.
            fn check_trees(is_top_down: bool, is_out_of_order: fn(usize, usize) -> bool) {
                for (options, first) in [("workers=1", 0), ("workers=1", 1), ("workers=2", 0)] {
                    let turns: Vec<_> = (first..$arity).chain(0..first).collect();
                    exact_heap(&format!("nursery=64M, {options}")).enter(|mc| {
                        let tree = mc.root(build(mc, $depth, is_top_down, &turns));
                        let addresses = |mc: &Mutator| {
                            let mut addresses = Vec::new();
                            walk(tree.get(mc), &turns, &mut addresses);
                            addresses
                        };
                        after_each_copy(mc, addresses, |addresses| assert_rare(addresses, is_out_of_order));
                    });
                }
            }

            #[test]
            fn a_tree_that_was_built_top_down_keeps_its_order() {
                check_trees(true, |from, to| to != from + size_of::<usize>() + size_of::<Node>());
            }

            #[test]
            fn a_tree_that_was_built_bottom_up_is_walked_without_jumps() {
                check_trees(false, is_jump);
            }
        }
    };
}

trees!(bitmaps, 2, 16, [Link<'gc>; 2], Default::default(), |node| node.0);
trees!(enums, 5, 7, Result<[Link<'gc>; 5], u8>, Ok(Default::default()), |node| node.0.as_ref().unwrap());
trees!(boxes, 2, 16, Box<[Link<'gc>; 2]>, Box::default(), |node| node.0);
trees!(
    vectors,
    3,
    10,
    GcRefCell<Vec<Link<'gc>>>,
    GcRefCell::new(iter::repeat_with(Link::default).take(3).collect()),
    |node| node.0.borrow()
);

#[test]
fn the_items_of_a_list_stay_beside_their_links() {
    #[derive(Trace)]
    struct Cons<'gc>([Option<Gc<'gc, Cons<'gc>>>; 2]);

    for (item, rest) in [(0, 1), (1, 0)] {
        exact_heap("nursery=64M, workers=1").enter(|mc| {
            let list = (0..50_000).fold(None, |list, _| {
                let mut fields = [None; 2];
                (fields[item], fields[rest]) = (Some(mc.alloc(Cons([None; 2]))), list);
                Some(mc.alloc(Cons(fields)))
            });
            let list = mc.root(list);
            let walk = |mc: &Mutator| {
                let links = iter::successors(list.get(mc), |link| link.0[rest]);
                links.flat_map(|link| [link, link.0[item].unwrap()]).map(address).collect()
            };
            after_each_copy(mc, walk, |addresses| assert_rare(addresses, is_jump));
        });
    }
}
