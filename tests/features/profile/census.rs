//! Sums by type and generation.

use tenure::{
    Gc, Trace,
    profile::{Generation, Graph, Tally},
};
use tenure_tests::{Node, exact_heap};

const WORD: i64 = size_of::<usize>() as i64;

fn figures(tally: Tally) -> [i64; 4] {
    [tally.count, tally.bytes, tally.owned_bytes, tally.pinned_bytes]
}

#[test]
fn objects_are_summed_by_type_and_generation() {
    exact_heap("").enter(|mc| {
        let _old = mc.root(Node::list(mc, 10));
        mc.collect();
        let live_bytes = mc.stats().live_bytes as i64;
        let _young = mc.root((Node::list(mc, 5), mc.alloc(String::with_capacity(100)), mc.alloc_pinned(1usize)));
        Node::list(mc, 1000);

        let census = Graph::capture(mc).census();
        assert_eq!(figures(census.of::<Node>()), [15, 15 * (WORD + size_of::<Node>() as i64), 0, 0]);
        assert_eq!(figures(census.of::<String>()), [1, 4 * WORD, 100, 0]);
        assert_eq!(figures(census.of::<usize>()), [1, 2 * WORD, 0, 2 * WORD]);
        assert_eq!(census.generation(Generation::Young).of::<Node>().count, 5);
        assert_eq!(figures(census.generation(Generation::Old).of::<Node>()), [10, live_bytes, 0, 0]);
    });
}

#[test]
fn a_large_object_is_young_until_it_survives() {
    exact_heap("").enter(|mc| {
        let _large = mc.root(mc.alloc_slice(vec![0u8; 1 << 20]));
        let young = Graph::capture(mc).census();
        mc.collect();
        let change = Graph::capture(mc).census().since(&young);
        assert_eq!([Generation::Young, Generation::Old].map(|age| change.generation(age).total().count), [-1, 1]);
        assert_eq!(change.types().len(), 0);
    });
}

#[test]
#[cfg(target_pointer_width = "64")]
fn tables_have_the_biggest_first_and_can_be_cut() {
    exact_heap("").enter(|mc| {
        let numbers = mc.root((mc.alloc(1u8), mc.alloc(1u64), mc.alloc(2u64)));
        let before = Graph::capture(mc).census();
        drop(numbers);
        let _new = mc.root((Node::list(mc, 100), mc.alloc(vec![0u8; 2048])));
        let change = Graph::capture(mc).census().since(&before);
        let expected = [
            "     count       bytes       owned      pinned  type",
            "      +100    +3.1 KiB         0 B         0 B  Node",
            "        +1       +32 B    +2.0 KiB         0 B  Vec<u8>",
            "        -3       -48 B         0 B         0 B  (2 more)",
            "       +98    +3.1 KiB    +2.0 KiB         0 B  (young)",
            "         0         0 B         0 B         0 B  (old)",
            "       +98    +3.1 KiB    +2.0 KiB         0 B  (total)",
        ];
        assert_eq!(format!("{change:.2}"), expected.join("\n"));
    });
}

#[test]
fn types_of_one_name_are_kept_apart() {
    mod other {
        #[derive(tenure::Trace)]
        pub struct Twin;
    }
    #[derive(Trace)]
    struct Twin<'gc>(Gc<'gc, other::Twin>);

    exact_heap("").enter(|mc| {
        let _twins = mc.root(mc.alloc(Twin(mc.alloc(other::Twin))));
        let graph = Graph::capture(mc);
        assert_eq!(graph.census().types().len(), 2);
        assert!(graph.census().to_string().contains("::other::Twin\n"));
        assert!(graph.objects().all(|node| node.name() == node.type_name()));
    });
}
