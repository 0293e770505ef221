//! smallvec's and slotmap's containers.

use slotmap::{DenseSlotMap, SecondaryMap, SlotMap, SparseSecondaryMap};
use smallvec::{SmallVec, smallvec};
use tenure::{GcRefCell, Trace};
use tenure_tests::{DropCounter, Link, Node, Tracked, assert_barrier, with_each_collection};

type Target<'gc> = tenure::Gc<'gc, Node<'gc>>;

#[test]
fn a_small_vec_is_traced_inline_and_spilled() {
    #[derive(Trace, Default)]
    struct Few<'gc>(GcRefCell<SmallVec<[Target<'gc>; 2]>>);

    with_each_collection(|mc, collect| {
        let few = mc.root(mc.alloc(Few::default()));
        for value in 0..5 {
            few.get(mc).0.borrow_mut().push(Node::leaf(mc, value));
            collect(mc);
            assert!(few.get(mc).0.borrow().iter().map(|node| node.value).eq(0..=value));
        }
    });
}

#[test]
fn a_write_to_a_cell_in_a_small_vec_is_noticed() {
    for len in [1, 3] {
        assert_barrier!(
            (0..len).map(|_| Link::default()).collect::<SmallVec<[_; 2]>>(),
            |links, young| links[0].set(Some(young)),
            links[0].get().unwrap()
        );
    }
}

slotmap::new_key_type! {
    #[derive(Trace)]
    struct Entity;
}

#[test]
fn slot_maps_keep_their_values_and_not_the_removed_ones() {
    #[derive(Trace, Default)]
    struct World<'gc> {
        keys: Vec<Entity>,
        plain: SlotMap<Entity, (Target<'gc>, tenure::Gc<'gc, Tracked>)>,
        dense: DenseSlotMap<Entity, Target<'gc>>,
        secondary: SecondaryMap<Entity, Target<'gc>>,
        sparse: SparseSecondaryMap<Entity, Target<'gc>>,
    }

    with_each_collection(|mc, collect| {
        let (drops, mut world) = (DropCounter::default(), World::default());
        for value in 0..4 {
            let key = world.plain.insert((Node::leaf(mc, value), mc.alloc(drops.track())));
            world.dense.insert(Node::leaf(mc, value));
            world.secondary.insert(key, Node::leaf(mc, value));
            world.sparse.insert(key, Node::leaf(mc, value));
            world.keys.push(key);
        }
        world.plain.remove(world.keys[0]);
        let world = mc.root(mc.alloc(world));
        collect(mc);
        let (world, key) = (world.get(mc), world.get(mc).keys[3]);
        let found = [world.plain[key].0, world.dense[key], world.secondary[key], world.sparse[key]];
        assert_eq!((found.map(|node| node.value), drops.count()), ([3; 4], 1));
    });
}

#[test]
fn buffers_count_as_owned_memory() {
    let mut few: SmallVec<[String; 1]> = smallvec![String::with_capacity(100)];
    assert_eq!(few.owned_bytes(), 100);
    few.reserve_exact(3);
    assert_eq!(few.owned_bytes(), 100 + 4 * size_of::<String>());

    let mut slots = SlotMap::with_capacity(10);
    slots.insert(String::with_capacity(1000));
    assert!((1000 + 10 * size_of::<String>()..2000).contains(&slots.owned_bytes()));
}
