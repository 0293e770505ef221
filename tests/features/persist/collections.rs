//! A loaded graph is like any other to the collector, whatever the heap was doing when it was loaded.

use crate::{
    formats::{ALL, Format},
    situations::{Counted, in_each_situation},
};
use indexmap::IndexSet;
use tenure::{
    ByIdentity, Gc, GcCell, GcMap, GcRefCell, GcVec, Heap, Mutator, Persist, Trace, Weak, WeakMap, WeakSet,
    persist::ErrorKind,
};
use tenure_tests::{exact_heap, through_every_collection};

#[derive(Trace, Persist)]
struct Item<'gc> {
    number: Counted,
    name: Gc<'gc, str>,
    owner: GcCell<Option<Gc<'gc, Store<'gc>>>>,
}

/// With [`LARGE`] items, its slice and its buffers are large objects.
#[derive(Trace, Persist)]
struct Store<'gc> {
    slice: Gc<'gc, [Gc<'gc, Item<'gc>>]>,
    vec: GcVec<'gc, Gc<'gc, Item<'gc>>>,
    by_number: GcMap<'gc, u32, Gc<'gc, Item<'gc>>>,
    by_name: GcMap<'gc, Gc<'gc, str>, Gc<'gc, Item<'gc>>>,
    by_identity: GcRefCell<IndexSet<ByIdentity<'gc, Item<'gc>>>>,
    weak: Vec<Weak<'gc, Item<'gc>>>,
    notes: WeakMap<'gc, Item<'gc>, Gc<'gc, str>>,
    names: WeakSet<'gc, str>,
}

const SMALL: u32 = 5;
const LARGE: u32 = 1200;

impl<'gc> Store<'gc> {
    fn file(format: Format, len: u32) -> Vec<u8> {
        exact_heap("").enter(|mc| format.save(&Store::new(mc, len)).unwrap())
    }

    fn new(mc: &'gc Mutator, len: u32) -> Gc<'gc, Self> {
        let name = |number: u32| mc.alloc_str(&number.to_string());
        let item = |number| mc.alloc(Item { number: Counted::new(number), name: name(number), owner: None.into() });
        let slice = mc.alloc_slice(Vec::from_iter((0..len).map(item)));
        let store = mc.alloc(Self {
            slice,
            vec: GcVec::new(),
            by_number: GcMap::new(),
            by_name: GcMap::new(),
            by_identity: GcRefCell::new(slice.iter().copied().map(ByIdentity).collect()),
            weak: slice.iter().map(|&item| Weak::new(mc, item)).collect(),
            notes: WeakMap::new(mc),
            names: WeakSet::new(mc),
        });
        for &item in slice.iter() {
            item.owner.set(Some(store));
            store.vec.push(mc, item);
            store.by_number.insert(mc, item.number.0, item);
            store.by_name.insert(mc, item.name, item);
            store.notes.insert(mc, item, name(item.number.0));
            store.names.get_or_insert(mc, item.name);
        }
        store
    }

    fn check(mc: &'gc Mutator, store: Gc<'gc, Self>, len: u32) {
        assert_eq!(store.slice.len(), len as usize);
        for (index, &item) in store.slice.iter().enumerate() {
            let name = &*index.to_string();
            let found = [
                store.vec.get(index),
                store.by_number.get(&item.number.0),
                store.by_name.get(name),
                store.weak[index].upgrade(mc),
            ];
            assert!(found.iter().all(|found| Gc::ptr_eq(found.unwrap(), item)));
            assert_eq!(store.by_identity.borrow().get_index_of(&ByIdentity(item)), Some(index));
            assert_eq!(store.notes.get(mc, item).as_deref(), Some(name));
            assert!(Gc::ptr_eq(store.names.get(mc, name).unwrap(), item.name));
            assert!(Gc::ptr_eq(item.owner.get().unwrap(), store));
        }
    }
}

#[test]
fn a_graph_is_copied_to_another_heap_and_outlives_the_first() {
    for format in ALL {
        let (file, alive) = (Store::file(format, SMALL), Counted::alive());
        exact_heap("verify").enter(|mc| {
            let store = mc.root(format.load::<Gc<Store>, _>(mc, &file).unwrap());
            through_every_collection(mc, |mc| Store::check(mc, store.get(mc), SMALL));
            assert_eq!(Counted::alive(), alive + SMALL as isize);
            assert!(format.save(&store.get(mc)).unwrap() == file, "{format:?} gives the copy another file");
        });
    }
}

#[test]
fn a_graph_that_is_loaded_in_any_state_of_the_heap_survives_collections() {
    for len in [SMALL, LARGE] {
        let file = Store::file(Format::Postcard, len);
        in_each_situation("", |mc| {
            let store = mc.root(Format::Postcard.load::<Gc<Store>, _>(mc, &file).unwrap());
            for _ in 0..3 {
                mc.safepoint();
                Store::check(mc, store.get(mc), len);
            }
        });
    }
}

#[test]
fn a_graph_that_is_loaded_while_the_heap_pretenures_is_not_copied() {
    let file = Store::file(Format::Postcard, SMALL);
    exact_heap("verify, stress=major").enter(|mc| {
        let is_copied = [(); 8].map(|()| {
            assert!(Format::Postcard.load::<Gc<Store>, _>(mc, &file[..file.len() - 1]).is_err());
            let store = mc.root(Format::Postcard.load::<Gc<Store>, _>(mc, &file).unwrap());
            let before = mc.stats().bytes_copied;
            mc.safepoint();
            Store::check(mc, store.get(mc), SMALL);
            mc.stats().bytes_copied > before
        });
        assert!(is_copied.contains(&true) && is_copied.contains(&false), "{is_copied:?}");
    });
}

#[test]
fn graphs_that_are_loaded_between_slices_survive_whole_cycles() {
    let file = Store::file(Format::Postcard, SMALL);
    exact_heap("verify, stress=incremental, workers=1").enter(|mc| {
        let stores = mc.root(mc.alloc(GcVec::<Gc<Store>>::new()));
        let mut step = 0;
        // Some of every eight cycles start from pretenured objects, and some mark only the old generation.
        while mc.stats().major_collections < 10 {
            assert!(Format::Postcard.load::<Gc<Store>, _>(mc, &file[..step % file.len()]).is_err());
            // The slices are tiny, and would not keep up with a new graph after each.
            if step % 41 == 0 {
                stores.get(mc).insert(mc, 0, Format::Postcard.load(mc, &file).unwrap());
                stores.get(mc).truncate(2);
            }
            mc.safepoint();
            stores.get(mc).iter().for_each(|store| Store::check(mc, store, SMALL));
            step += 7;
        }
        assert!(mc.stats().slices > 10);
    });
}

#[test]
fn large_objects_of_a_failed_load_are_never_traced() {
    let file = Store::file(Format::Postcard, LARGE);
    in_each_situation("", |mc| {
        let failure = Format::Postcard.load::<Gc<Store>, _>(mc, &file[..file.len() - 1]).err().unwrap();
        assert_eq!(failure.kind, ErrorKind::Format);
    });
}

#[test]
fn a_heap_inside_another_is_searched_without_tracing_a_failed_load() {
    let file = Store::file(Format::Postcard, LARGE);
    Heap::new().enter(|outer| {
        let text = outer.alloc_str("outer");
        in_each_situation("", |mc| {
            assert!(Format::Postcard.load::<Gc<Store>, _>(mc, &file[..file.len() - 1]).is_err());
        });
        assert_eq!(&*text, "outer");
    });
}

#[test]
fn a_file_that_is_cut_at_any_byte_is_refused() {
    for format in ALL {
        let file = Store::file(format, 2);
        in_each_situation("", |mc| {
            let mut reached = None;
            for len in 0..file.len() {
                let failure = format.load::<Gc<Store>, _>(mc, &file[..len]).err().expect("a part was accepted");
                // What is left of an id in a text is another id, which is met before the end is.
                let is_in_number = matches!(format, Format::Json | Format::Ron) && file[len].is_ascii_digit();
                assert!(failure.kind == ErrorKind::Format || is_in_number, "{format:?}: {failure:?}");
                // The error follows the cut through the list of objects.
                assert!(failure.object.is_none() || failure.object >= reached, "{format:?}: {failure:?}");
                reached = reached.max(failure.object);
            }
            assert!(reached >= Some(10), "{format:?}: {reached:?}");
        });
    }
}
