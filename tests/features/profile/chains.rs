//! A long chain of boxes, on a stack that could not recurse through it.

#[path = "../../scenarios/chains/plain.rs"]
#[expect(dead_code, reason = "only the scenarios walk the chain")]
mod plain;
#[path = "../../scenarios/chains/small_stack.rs"]
mod small_stack;

use plain::Plain;
use small_stack::{LENGTH, on_a_small_stack};
use tenure::{Trace, profile::Graph};

#[test]
fn the_profiler_names_the_field_of_every_pointer_in_a_chain() {
    #[derive(Trace)]
    struct Pair<'gc> {
        left: Plain<'gc>,
        right: Plain<'gc>,
    }

    on_a_small_stack(|mc| {
        let mut pair = mc.root(Pair { left: Plain::new(mc), right: Plain::new(mc) });
        let graph = Graph::capture(mc);
        let root = graph.roots().next().unwrap();
        let count = |name| root.edges().filter(|edge| edge.field == Some(name)).count() as u64;
        assert_eq!([count("Pair.left"), count("Pair.right")], [LENGTH; 2]);
        pair.get_mut(mc).left.clear();
        pair.get_mut(mc).right.clear();
    });
}
