//! What one copy can do to another's heap.

use crate::library::Library;
use native_module::{ACTIONS as HOST, Actions, Place};
use std::{collections::HashSet, thread};
use tenure::{Gc, GcCell};
use tenure_tests::{exact_heap, in_child, panic_message};

fn assert_works(body: impl FnOnce()) {
    in_child("", body).assert_success();
}

fn assert_writes_are_seen(owner: &Actions, writer: &Actions) {
    for place in [Place::InObject, Place::InVec] {
        (owner.lend_slot)(place, &writer.write);
    }
}

#[test]
fn a_module_that_was_loaded_before_the_heap_writes_its_cells() {
    assert_works(|| assert_writes_are_seen(&HOST, Library::load().actions()));
}

#[test]
fn a_module_that_was_loaded_after_the_card_was_armed_writes_the_cell() {
    assert_works(|| (HOST.lend_slot)(Place::InObject, &|slot, value| (Library::load().actions().write)(slot, value)));
}

#[test]
fn a_module_that_was_loaded_after_the_watch_was_set_writes_the_cell() {
    assert_works(|| (HOST.lend_slot)(Place::InVec, &|slot, value| (Library::load().actions().write)(slot, value)));
}

#[test]
fn a_module_writes_its_hosts_cells_from_inside_a_heap_of_its_own() {
    assert_works(|| {
        let library = Library::load();
        for place in [Place::InObject, Place::InVec] {
            (HOST.lend_slot)(place, &library.actions().write_from_own_heap);
        }
    });
}

#[test]
fn a_host_that_has_no_heap_writes_a_modules_cells() {
    assert_works(|| assert_writes_are_seen(Library::load().actions(), &HOST));
}

#[test]
fn modules_that_load_at_once_write_each_others_cells() {
    assert_works(|| {
        let load_and_use = |number| {
            let library = Library::load_as(&format!("racing-module-{number}"));
            assert_writes_are_seen(library.actions(), &HOST);
            Box::leak(Box::new(library)).actions()
        };
        let threads = [0, 1, 2].map(|number| thread::spawn(move || load_and_use(number)));
        let modules = threads.map(|thread| thread.join().unwrap());
        for owner in modules {
            modules.iter().for_each(|writer| assert_writes_are_seen(owner, writer));
        }
    });
}

#[test]
fn an_object_has_one_identity_hash_in_every_copy() {
    assert_works(|| {
        let library = Library::load();
        exact_heap("verify").enter(|mc| {
            let object = mc.root(mc.alloc(1u64));
            let hash = (library.actions().hash)(object.get(mc));
            assert_eq!(hash, Gc::identity_hash(object.get(mc)));
            mc.compact();
            assert_eq!([(library.actions().hash)(object.get(mc)), Gc::identity_hash(object.get(mc))], [hash; 2]);
        });
    });
}

#[test]
fn the_first_heaps_of_two_copies_are_told_apart() {
    assert_works(|| {
        let library = Library::load();
        let (module, heap) = (library.actions(), exact_heap(""));
        let handle = heap.enter(|mc| mc.handle(mc.alloc(1)));
        (module.enter)(Box::leak(Box::new((module.new_heap)())), &mut |mc| {
            assert!(panic_message(|| *handle.get(mc)).contains("heap"));
        });
    });
}

#[test]
fn what_a_module_made_on_the_fast_paths_outlasts_its_unloading() {
    assert_works(|| {
        let library = Library::load();
        exact_heap("").enter(|mc| {
            let slot = mc.root(mc.alloc(GcCell::new(mc.alloc(0u64))));
            mc.collect();
            // This gives the thread a buffer, and room in its list of destructors.
            (HOST.allocate_bag)(mc, mc.alloc(0));
            let module = library.actions();
            let bag = mc.root((module.allocate_bag)(mc, (module.allocate)(mc, 1)));
            let handle = (module.handle)(mc, mc.alloc(2));
            library.unload();

            slot.get(mc).set(mc.alloc(3));
            mc.compact();
            assert_eq!([*bag.get(mc).0[0].get(), *handle.get(mc), *slot.get(mc).get()], [1, 2, 3]);
        });
        assert_writes_are_seen(&HOST, Library::load().actions());
    });
}

#[test]
fn private_heaps_whose_cells_share_cards_do_not_disturb_each_other() {
    const CARD_BYTES: usize = 256;
    assert_works(|| {
        let library = Library::load();
        let heaps = [(HOST.new_private_heap)(), (library.actions().new_private_heap)()];
        let mut cards = [HashSet::new(), HashSet::new()];
        for side in (0..400).map(|turn| turn % 2) {
            cards[side].insert(heaps[side].add_cell() / CARD_BYTES);
        }
        assert!(!cards[0].is_disjoint(&cards[1]), "no card is shared");
        for value in 0..6 {
            let (outer, inner) = (&heaps[value % 2], &heaps[1 - value % 2]);
            outer.refill(value as u64, &|| inner.refill(100, &|| ()));
            outer.refill(200, &|| ());
        }
    });
}
