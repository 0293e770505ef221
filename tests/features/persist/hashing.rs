//! What a key's `Hash` and `Eq` see while a graph is loaded, and what they may do.

use crate::{
    formats::{ALL, Format},
    situations::{Counted, in_each_situation},
};
use indexmap::IndexSet;
use std::{
    cell::{Cell, RefCell},
    hash::{DefaultHasher, Hash, Hasher},
    rc::Rc,
};
use tenure::{Gc, GcCell, GcMap, GcRefCell, Heap, Mutator, Persist, Trace, WeakSet, persist::ErrorKind};
use tenure_tests::{Rng, heap, panic_message};

/// Compares and hashes a type by what an expression gives.
macro_rules! keyed_by {
    ($type:ident, |$this:ident| $key:expr) => {
        impl Hash for $type<'_> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                HASHES.set(HASHES.get() + 1);
                let $this = self;
                $key.hash(state);
            }
        }

        impl PartialEq for $type<'_> {
            fn eq(&self, other: &Self) -> bool {
                let key = |$this: &Self| $key;
                key(self) == key(other)
            }
        }

        impl Eq for $type<'_> {}
    };
}

thread_local! {
    static HASHES: Cell<usize> = const { Cell::new(0) };
}

#[test]
fn a_key_sees_its_cells_and_its_inner_maps_finished() {
    #[derive(Trace, Persist)]
    struct Key<'gc> {
        name: GcCell<Option<Gc<'gc, str>>>,
        numbers: Gc<'gc, GcMap<'gc, Gc<'gc, str>, u8>>,
        names: WeakSet<'gc, str>,
        inner: GcRefCell<IndexSet<Gc<'gc, Self>>>,
    }

    keyed_by!(Key, |key| {
        let name = key.name.get().expect("the cell is set");
        let number = key.numbers.get(&name).expect("the map is filled");
        let inner = key.inner.borrow();
        assert!(inner.len() == usize::from(number > 0) && inner.iter().all(|key| inner.contains(key)));
        number
    });

    heap("verify").enter(|mc| {
        let (numbers, names) = (mc.alloc(GcMap::new()), WeakSet::new(mc));
        let outermost = (0..4).fold(IndexSet::new(), |inner, number| {
            let name = names.get_or_insert(mc, mc.alloc_str(&number.to_string()));
            numbers.insert(mc, name, number);
            IndexSet::from([mc.alloc(Key { name: Some(name).into(), numbers, names, inner: inner.into() })])
        });
        for format in ALL {
            assert!(
                format.copy(mc, &outermost) == outermost
                    && format.copy(mc, &(numbers, outermost.clone())).1 == outermost
            );
        }
    });
}

#[test]
fn keys_that_lead_back_to_their_table_are_found() {
    /// Only the way back to it is in a cell.
    #[derive(Trace, Persist)]
    struct Class<'gc> {
        fixed: IndexSet<Gc<'gc, Member<'gc>>>,
    }

    #[derive(Trace, Persist)]
    struct Member<'gc> {
        name: Gc<'gc, str>,
        class: GcCell<Option<Gc<'gc, Class<'gc>>>>,
        /// Only the table itself is a cell.
        scope: Gc<'gc, GcMap<'gc, Gc<'gc, Self>, usize>>,
        interned: WeakSet<'gc, Self>,
    }

    keyed_by!(Member, |member| member.name.to_string());

    heap("verify").enter(|mc| {
        let (scope, interned) = (mc.alloc(GcMap::new()), WeakSet::new(mc));
        let member = |name| mc.alloc(Member { name: mc.alloc_str(name), class: None.into(), scope, interned });
        let class = mc.alloc(Class { fixed: ["c", "a", "b"].map(member).into() });
        for (index, &member) in class.fixed.iter().enumerate() {
            member.class.set(Some(class));
            scope.insert(mc, member, index);
            interned.get_or_insert(mc, member);
        }
        for format in ALL {
            let copy = format.copy(mc, &class);
            assert!(copy.fixed.iter().map(|member| &*member.name).eq(["c", "a", "b"]));
            for (index, member) in copy.fixed.iter().enumerate() {
                assert_eq!([copy.fixed.get_index_of(member), member.scope.get(member)], [Some(index); 2]);
                assert!(Gc::ptr_eq(member.class.get().unwrap(), copy) && member.interned.contains(mc, &**member));
            }
        }
    });
}

/// Like Python's `frozenset`. Each leads to the globals, as an object leads to its class, so all are in one cycle.
#[derive(Trace, Persist)]
struct Frozen<'gc> {
    atom: u32,
    members: IndexSet<Gc<'gc, Self>>,
    globals: Globals<'gc>,
}

type Globals<'gc> = Gc<'gc, GcMap<'gc, Gc<'gc, Frozen<'gc>>, u32>>;

impl Frozen<'_> {
    fn digest(&self) -> u64 {
        assert_eq!(self.members.len(), if self.atom == 0 { 2 } else { 0 }, "a set is unfinished");
        let mut hasher = DefaultHasher::new();
        (self.atom, self.members.iter().fold(1u64, |sum, member| sum.wrapping_add(member.digest()))).hash(&mut hasher);
        hasher.finish()
    }
}

keyed_by!(Frozen, |set| set.digest());

/// Towers of sets, which differ only in their innermost atoms. `pick` says which of those that are left the globals get next.
fn towers<'gc>(mc: &'gc Mutator, count: u32, height: u32, pick: fn(usize) -> usize) -> Globals<'gc> {
    let (globals, mut sets) = (mc.alloc(GcMap::new()), Vec::new());
    let frozen = |atom, members| mc.alloc(Frozen { atom, members, globals });
    for tower in 0..count {
        let mut set = frozen(tower + 1, IndexSet::new());
        for _ in 0..height {
            set = frozen(0, IndexSet::from([set, frozen(u32::MAX, IndexSet::new())]));
            sets.push(set);
        }
    }
    while !sets.is_empty() {
        globals.insert(mc, sets.remove(pick(sets.len())), sets.len() as u32);
    }
    globals
}

fn at_random(left: usize) -> usize {
    Rng::new(left as u64).below(left)
}

#[test]
fn sets_of_sets_in_one_cycle_are_found_by_their_content() {
    heap("verify").enter(|mc| {
        // It is more levels than a cycle has rounds, so they must be filled from the inside out.
        let orders: [fn(usize) -> usize; 3] = [|_| 0, |left| left - 1, at_random];
        for (format, order) in ALL.into_iter().zip(orders.into_iter().cycle()) {
            let globals = towers(mc, 2, 70, order);
            let copy = format.copy(mc, &globals);
            assert!(copy.iter().eq(globals.iter()), "{format:?}");
            for (set, number) in globals.iter() {
                let (found, value) = copy.get_key_value(&set).unwrap();
                assert!(value == number && set.members.iter().all(|member| found.members.contains(member)));
            }
        }
    });
}

#[test]
fn each_key_is_hashed_a_few_times_however_many_tables_there_are() {
    heap("").enter(|mc| {
        for count in [10, 1000] {
            let file = Format::Postcard.save(&towers(mc, count, 3, at_random)).unwrap();
            HASHES.set(0);
            let keys = 3 * Format::Postcard.load::<Globals, _>(mc, &file).unwrap().len();
            assert!(HASHES.get() <= 4 * keys, "{} hashes of {keys} keys", HASHES.get());
        }
    });
}

#[test]
fn a_key_in_no_cycle_is_hashed_once() {
    #[derive(Trace, Persist)]
    struct Level<'gc>(GcMap<'gc, Gc<'gc, Self>, ()>);

    keyed_by!(Level, |level| level.0.len());

    heap("").enter(|mc| {
        let top = (0..5000).fold(mc.alloc(Level(GcMap::new())), |below, _| {
            let level = mc.alloc(Level(GcMap::new()));
            level.0.insert(mc, below, ());
            level
        });
        HASHES.set(0);
        Format::Postcard.copy(mc, &top);
        assert_eq!(HASHES.get(), 5000);
    });
}

/// A key whose `Hash` runs the [`HOOK`].
#[derive(Trace, Persist)]
struct Hooked<'gc> {
    number: Counted,
    peers: GcRefCell<IndexSet<Gc<'gc, Self>>>,
    spare: GcRefCell<IndexSet<Gc<'gc, Self>>>,
}

type Hook = Rc<dyn for<'gc> Fn(&Hooked<'gc>) -> u32>;

thread_local! {
    static HOOK: RefCell<Option<Hook>> = const { RefCell::new(None) };
}

keyed_by!(Hooked, |key| HOOK.with_borrow(Clone::clone).map_or(key.number.0, |hook| hook(key)));

/// Loads three keys, each of which has all three as its peers.
fn load_hooked<'gc>(
    mc: &'gc Mutator,
    hook: impl Fn(&Hooked<'_>) -> u32 + 'static,
) -> Result<Gc<'gc, Hooked<'gc>>, crate::formats::Failure> {
    let keys = [1, 2, 3].map(|number| format!(r#"{{"number":{number},"peers":[1,2,3],"spare":[]}}"#)).join(",");
    HOOK.set(Some(Rc::new(hook)));
    Format::Json.load(mc, format!(r#"{{"version":1,"objects":[1,{keys}]}}"#).as_bytes())
}

#[test]
fn a_hash_that_panics_leaves_the_heap_whole() {
    for fuse in [1, 2, 5, 12, 25, 30] {
        in_each_situation("", |mc| {
            HASHES.set(0);
            let hook = move |key: &Hooked<'_>| if HASHES.get() == fuse { panic!("in hash") } else { key.number.0 };
            assert_eq!(panic_message(|| load_hooked(mc, hook).is_ok()), "in hash");
        });
    }
}

#[test]
fn a_hash_that_changes_the_graph_leaves_the_heap_whole() {
    let changes: [fn(&Hooked<'_>); 4] = [
        |key| key.peers.borrow_mut().clear(),
        |key| drop(key.peers.take()),
        |key| key.peers.borrow_mut().reserve(100),
        |key| std::mem::swap(&mut *key.peers.borrow_mut(), &mut *key.spare.borrow_mut()),
    ];
    for change in changes {
        in_each_situation("", |mc| {
            let loaded = load_hooked(mc, move |key| {
                change(key);
                key.number.0
            });
            let loaded = mc.root(loaded.unwrap());
            mc.collect();
            let key = loaded.get(mc);
            assert!(key.peers.borrow().iter().chain(&*key.spare.borrow()).all(|peer| (1..=3).contains(&peer.number.0)));
        });
    }
}

#[test]
fn hashes_that_never_settle_are_an_error() {
    in_each_situation("", |mc| {
        let failure = load_hooked(mc, |_| HASHES.get() as u32).err().unwrap();
        assert!(failure.kind == ErrorKind::Limit && failure.message.contains("keep changing"), "{failure:?}");
    });
}

#[test]
fn a_hash_can_neither_enter_the_heap_nor_make_a_root() {
    thread_local! {
        static HEAP: Heap = heap("verify");
    }

    HEAP.with(|heap| {
        heap.enter(|mc| {
            let refusals = Rc::new(Cell::new(0));
            let counter = Rc::clone(&refusals);
            let loaded = load_hooked(mc, move |key| {
                assert!(HEAP.with(|heap| heap.try_enter(|mc| mc.root(mc.alloc(0u8))).is_err()));
                counter.set(counter.get() + 1);
                key.number.0
            });
            assert!(loaded.unwrap().peers.borrow().len() == 3 && refusals.get() >= 9);
            let message = panic_message(|| load_hooked(mc, |_| HEAP.with(|heap| heap.enter(|_| 0))).is_ok());
            assert!(message.contains("cannot be entered again"), "{message}");
            // The seal ends with the load, even if that panics.
            let root = heap.enter(|mc| mc.root(mc.alloc(7u8)));
            mc.collect();
            assert_eq!(*root.get(mc), 7);
        });
    });
}
