//! Pins keep their addresses, and objects their identity hashes.

use crate::sweep::{overwrite_free_room, sweep};
use tenure::Gc;
use tenure_tests::Node;

const NODES: usize = 600;

#[test]
fn pinned_objects_stay_and_keep_their_targets() {
    sweep(|mc, way| {
        let pin = |value| mc.pin(Node::branch(mc, value, Some(Node::leaf(mc, value)), None));
        let pins: Vec<_> = (0..NODES as u64).map(pin).collect();
        way.collect(mc);
        overwrite_free_room(mc, 2 * NODES);
        for (value, pin) in pins.iter().enumerate() {
            assert_eq!(Gc::as_ptr(pin.get(mc)).addr(), pin.as_ptr().addr());
            assert!(Node::values(pin.get(mc)).eq([value as u64; 2]));
        }
        drop(pins);
        mc.collect();
        assert_eq!(mc.stats().used_bytes, 0);
    });
}

#[test]
fn identity_hashes_stay() {
    sweep(|mc, way| {
        let nodes = mc.root(Vec::from_iter((0..NODES as u64).map(|value| Node::leaf(mc, value))));
        let hashes: Vec<_> = nodes.get_ref(mc).iter().copied().map(Gc::identity_hash).collect();
        way.collect(mc);
        overwrite_free_room(mc, NODES);
        assert!(nodes.get_ref(mc).iter().copied().map(Gc::identity_hash).eq(hashes));
    });
}
