//! Fields that state their size, with `#[trace(skip, owned_bytes = ..)]`.

use crate::MIB;
use std::{cell::RefCell, rc::Rc};
use tenure::{Gc, GcCell, GcMutex, GcRefCell, GcVec, Heap, Root, Trace};
use tenure_tests::{DropCounter, exact_heap, in_child, serial_and_parallel};

/// Another crate's type.
#[derive(Default)]
struct Pixels(Vec<u8>);

impl Pixels {
    fn bytes(&self) -> usize {
        self.0.capacity()
    }
}

#[derive(Default, Trace)]
struct Image(#[trace(skip, owned_bytes = Pixels::bytes)] Pixels);

fn image() -> Image {
    Image(Pixels(Vec::with_capacity(MIB)))
}

#[test]
fn it_adds_to_the_other_fields() {
    #[derive(Trace)]
    enum Generic<T: Sync + 'static> {
        Full(String, #[trace(owned_bytes = "Vec::<T>::len", skip)] Vec<T>),
    }

    assert_eq!(Generic::Full(String::with_capacity(100), vec![(); 7]).owned_bytes(), 107);
}

#[test]
fn it_makes_collections_due() {
    exact_heap("").enter(|mc| {
        let drops = DropCounter::default();
        for made in 1..=100 {
            mc.alloc((image(), drops.track()));
            mc.safepoint();
            assert!(made - drops.count() <= 5);
        }
    });
}

#[test]
fn cells_and_collections_agree_on_it() {
    serial_and_parallel(|mc| {
        let cells = mc.root(mc.alloc(<(GcCell<Image>, GcRefCell<Image>, GcMutex<Image>, GcVec<Image>)>::default()));
        let (cell, ref_cell, mutex, list) = &*cells.get(mc);
        cell.set(image());
        ref_cell.borrow_mut().0.0.reserve(MIB);
        *mutex.lock() = image();
        list.push(mc, image());
        assert_eq!(mc.stats().owned_bytes, 4 * MIB);
        mc.collect();
        assert_eq!(mc.stats().owned_bytes, 4 * MIB);
    });
}

/// Its size is whatever a function returns.
#[derive(Trace)]
struct Calls(#[trace(skip, owned_bytes = call)] Box<fn() -> usize>);

#[expect(clippy::borrowed_box, reason = "it takes the field's type")]
fn call(function: &Box<fn() -> usize>) -> usize {
    function()
}

#[test]
fn it_cannot_free_what_is_being_measured() {
    thread_local!(static LIST: Rc<GcRefCell<Vec<Calls>>> = Rc::default());
    let clear = || LIST.with(|list| list.try_borrow_mut().map_or(0, |mut list| list.drain(..).count()));
    let list = LIST.with(Rc::clone);
    list.borrow_mut().extend([Calls(Box::new(clear)), Calls(Box::new(clear))]);
    GcRefCell::owned_bytes(&list);
    assert_eq!(list.borrow().len(), 2);
}

#[test]
fn it_cannot_enter_a_heap() {
    assert_eq!(Calls(Box::new(|| Heap::new().try_enter(|_| 1).unwrap_or(2))).owned_bytes(), 2);
    assert!(Heap::new_shared().try_enter(|_| ()).is_ok());
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs a child process")]
fn freeing_a_root_aborts() {
    thread_local!(static ROOT: RefCell<Option<Root<Gc<'static, u8>>>> = const { RefCell::new(None) });
    let run = in_child("", || {
        exact_heap("workers=1").enter(|mc| {
            let _calls = mc.root(mc.alloc(Calls(Box::new(|| ROOT.take().map_or(0, |_| 1)))));
            ROOT.set(Some(mc.root(mc.alloc(0u8))));
            mc.collect();
        });
    });
    run.assert_aborted("an `owned_bytes` function tried to free a root");
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs a child process")]
fn growing_a_cell_aborts() {
    let grow = || GcCell::new(Vec::new()).replace(vec![0u8; MIB]).len();
    let run = in_child("", || Heap::new().enter(|mc| _ = mc.alloc(Calls(Box::new(grow)))));
    run.assert_aborted("an `owned_bytes` function tried to write to a cell");
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs a child process")]
fn a_panic_aborts() {
    in_child("", || _ = Calls(Box::new(|| panic!("no size"))).owned_bytes())
        .assert_aborted("an `owned_bytes` function panicked");
}
