//! Keys and values whose code uses the map, panics or contradicts itself.

use super::Seedless;
use std::{
    cell::Cell,
    hash::{Hash, Hasher},
    rc::Rc,
};
use tenure::{Gc, GcMap, Heap, Mutator, Root, Trace};
use tenure_tests::{Rng, heap, panic_message, through_every_collection};

#[derive(Clone, Copy, PartialEq)]
enum Call {
    Hash,
    Eq,
    Clone,
    Drop,
}

type Hook = (Call, Box<dyn FnOnce()>);

thread_local!(static HOOK: Cell<Option<Hook>> = const { Cell::new(None) });

/// Has the next such call run `hook`.
fn at_next(call: Call, hook: impl FnOnce() + 'static) {
    HOOK.set(Some((call, Box::new(hook))));
}

fn called(call: Call) {
    match HOOK.take() {
        Some((wanted, hook)) if wanted == call => hook(),
        other => HOOK.set(other),
    }
}

/// The box makes a use after a drop visible to a sanitizer.
#[derive(Debug, Trace)]
struct Spy(Box<u32>);

fn spy(number: u32) -> Spy {
    Spy(Box::new(number))
}

impl Hash for Spy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        called(Call::Hash);
        self.0.hash(state);
    }
}

impl PartialEq for Spy {
    fn eq(&self, other: &Self) -> bool {
        called(Call::Eq);
        self.0 == other.0
    }
}

impl Eq for Spy {}

impl Clone for Spy {
    fn clone(&self) -> Self {
        called(Call::Clone);
        spy(*self.0)
    }
}

impl Drop for Spy {
    fn drop(&mut self) {
        called(Call::Drop);
    }
}

type Map<'gc> = GcMap<'gc, Spy, Spy, Seedless>;
type Action = for<'gc> fn(&'gc Mutator, &Map<'gc>);

/// A map of the numbers below ten, which a hook can reach.
struct Scene {
    map: Root<Gc<'static, Map<'static>>>,
    heap: Heap,
}

impl Scene {
    fn new() -> Rc<Self> {
        let heap = heap("verify");
        let scene = Self { map: heap.enter(|mc| mc.root(mc.alloc(Map::default()))), heap };
        scene.run(|mc, map| map.extend(mc, (0..10).map(|number| (spy(number), spy(number)))));
        Rc::new(scene)
    }

    fn run(&self, action: Action) {
        self.heap.enter(|mc| action(mc, &self.map.get(mc)));
    }

    fn at_next(self: &Rc<Self>, call: Call, action: Action) {
        let scene = Rc::clone(self);
        at_next(call, move || scene.run(action));
    }

    /// The keys, once the hook has run and each has been looked up.
    fn keys(&self) -> Vec<u32> {
        assert!(HOOK.take().is_none(), "the hook did not run");
        self.heap.enter(|mc| {
            mc.compact();
            let map = self.map.get(mc);
            assert_eq!(map.keys().filter(|key| map.contains_key(key)).count(), map.len());
            map.keys().map(|key| *key.0).collect()
        })
    }
}

const REFILL: Action = |mc, map| {
    map.clear();
    map.extend(mc, (100..200).map(|number| (spy(number), spy(number))));
};

#[test]
fn hash_may_change_the_map() {
    let scene = Scene::new();
    scene.at_next(Call::Hash, REFILL);
    scene.run(|mc, map| assert_eq!(map.insert(mc, spy(150), spy(0)), Some(spy(150))));
    assert!(scene.keys().into_iter().eq(100..200));
}

#[test]
fn a_destructor_may_change_the_map() {
    let actions: [Action; 4] = [
        |_, map| map.clear(),
        |_, map| map.retain(|_, _| false),
        |_, map| drop(map.remove(&spy(3))),
        |mc, map| drop(map.insert(mc, spy(3), spy(0))),
    ];
    for action in actions {
        let scene = Scene::new();
        scene.at_next(Call::Drop, REFILL);
        scene.run(action);
        assert!(scene.keys().into_iter().eq(100..200));
    }
}

#[test]
fn code_that_borrows_an_entry_may_read_the_map_and_not_change_it() {
    let changes: [Action; 7] = [
        |_, map| map.clear(),
        |_, map| map.retain(|_, _| false),
        |_, map| drop(map.remove(&spy(3))),
        |mc, map| drop(map.insert(mc, spy(3), spy(0))),
        |mc, map| drop(map.insert(mc, spy(30), spy(0))),
        |mc, map| map.reserve(mc, 100),
        |mc, map| map.shrink_to_fit(mc),
    ];
    let get: Action = |_, map| assert_eq!(map.get(&spy(3)), Some(spy(3)));
    for call in [Call::Eq, Call::Clone] {
        let scene = Scene::new();
        scene.at_next(call, |_, map| assert!(map.iter().all(|(key, value)| map.get(&key) == Some(value))));
        scene.run(get);
        assert!(scene.keys().into_iter().eq(0..10));
        for change in changes {
            scene.at_next(call, change);
            assert!(panic_message(|| scene.run(get)).starts_with("a GcMap cannot be changed by code that borrows"));
            assert!(scene.keys().into_iter().eq(0..10));
        }
        scene.run(REFILL);
    }
}

#[test]
fn a_panic_leaves_the_map_whole() {
    let cases: [(Call, Action, usize); 7] = [
        (Call::Hash, |mc, map| drop(map.insert(mc, spy(30), spy(0))), 10),
        (Call::Eq, |_, map| drop(map.remove(&spy(3))), 10),
        (Call::Clone, |_, map| map.iter().for_each(drop), 10),
        (Call::Drop, |mc, map| drop(map.insert(mc, spy(3), spy(0))), 10),
        (Call::Drop, |_, map| drop(map.remove(&spy(3))), 9),
        (Call::Drop, |_, map| map.retain(|_, _| false), 9),
        (Call::Drop, |_, map| map.clear(), 0),
    ];
    for (call, action, len) in cases {
        let scene = Scene::new();
        at_next(call, || panic!("as asked"));
        assert_eq!(panic_message(|| scene.run(action)), "as asked");
        assert_eq!(scene.keys().len(), len);
        scene.run(REFILL);
    }
}

#[test]
fn neither_a_collection_nor_a_resize_hashes_or_compares() {
    for call in [Call::Hash, Call::Eq] {
        let scene = Scene::new();
        at_next(call, || ());
        scene.run(|mc, map| map.reserve(mc, 1000));
        scene.heap.enter(|mc| through_every_collection(mc, |_| ()));
        assert!(HOOK.take().is_some());
    }
}

#[test]
fn keys_that_hash_and_compare_at_random_are_all_accounted_for() {
    thread_local!(static RNG: std::cell::RefCell<Rng> = Rng::new(1).into());
    fn below(bound: usize) -> usize {
        RNG.with_borrow_mut(|rng| rng.below(bound))
    }
    #[derive(Trace)]
    struct Fickle;
    impl Hash for Fickle {
        fn hash<H: Hasher>(&self, state: &mut H) {
            state.write_usize(below(40));
        }
    }
    impl PartialEq for Fickle {
        fn eq(&self, _: &Self) -> bool {
            below(8) == 0
        }
    }
    impl Eq for Fickle {}
    heap("verify").enter(|mc| {
        let (map, mut sum) = (GcMap::<Fickle, usize, Seedless>::default(), 0);
        for number in 0..20_000 {
            sum += number;
            sum -= map.insert(mc, Fickle, number).unwrap_or(0);
            sum -= (number % 3 == 0).then(|| map.remove(&Fickle)).flatten().unwrap_or(0);
        }
        assert_eq!((map.values().sum::<usize>(), map.values().count()), (sum, map.len()));
        map.retain(|_, _| false);
        assert!(map.is_empty());
    });
}
