//! Other crates' containers.

use arrayvec::{ArrayString, ArrayVec};
use either::Either;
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

#[test]
fn an_array_vec_keeps_its_elements_and_not_the_removed_ones() {
    #[derive(Trace, Default)]
    struct Few<'gc>(ArrayVec<(Target<'gc>, tenure::Gc<'gc, Tracked>), 4>, ArrayString<8>);

    with_each_collection(|mc, collect| {
        let (drops, mut few) = (DropCounter::default(), Few::default());
        few.0.extend((0..3).map(|value| (Node::leaf(mc, value), mc.alloc(drops.track()))));
        few.0.pop();
        let few = mc.root(mc.alloc(few));
        collect(mc);
        assert!(few.get(mc).0.iter().map(|(node, _)| node.value).eq(0..2));
        assert_eq!(drops.count(), 1);
    });
}

#[test]
fn either_side_is_traced() {
    #[derive(Trace)]
    struct Sides<'gc>(Either<Target<'gc>, u8>, Either<u8, Target<'gc>>);

    with_each_collection(|mc, collect| {
        let sides = mc.root(mc.alloc(Sides(Either::Left(Node::leaf(mc, 1)), Either::Right(Node::leaf(mc, 2)))));
        collect(mc);
        let sides = sides.get(mc);
        assert_eq!((sides.0.unwrap_left().value, sides.1.unwrap_right().value), (1, 2));
    });
}

#[test]
fn a_write_to_a_cell_in_an_array_vec_or_an_either_is_noticed() {
    assert_barrier!(
        ArrayVec::from([Link::default()]),
        |links, young| links[0].set(Some(young)),
        links[0].get().unwrap()
    );
    assert_barrier!(
        Either::<u8, _>::Right(Link::default()),
        |side, young| side.as_ref().unwrap_right().set(Some(young)),
        side.as_ref().unwrap_right().get().unwrap()
    );
}

/// The cures in `ui/libraries/other_hashbrown`: the supported version, or `skip` where there is no pointer.
#[test]
fn another_hashbrown_can_be_used_beside_the_supported_one() {
    #[derive(Trace, Default)]
    struct Tables<'gc> {
        supported: hashbrown::HashMap<u8, Target<'gc>, std::hash::RandomState>,
        #[trace(skip)]
        old: hashbrown_old::HashMap<u8, u8, std::hash::RandomState>,
    }

    with_each_collection(|mc, collect| {
        let mut tables = Tables::default();
        tables.supported.insert(1, Node::leaf(mc, 7));
        tables.old.insert(0, 1);
        let tables = mc.root(mc.alloc(tables));
        collect(mc);
        assert_eq!(tables.get(mc).supported[&tables.get(mc).old[&0]].value, 7);
    });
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

    assert_eq!(ArrayVec::<_, 4>::from_iter([String::with_capacity(100)]).owned_bytes(), 100);
    assert_eq!(Either::<u8, _>::Right(String::with_capacity(100)).owned_bytes(), 100);

    let mut slots = SlotMap::with_capacity(10);
    slots.insert(String::with_capacity(1000));
    assert!((1000 + 10 * size_of::<String>()..2000).contains(&slots.owned_bytes()));
}
