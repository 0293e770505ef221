//! The closures that run inside a call of a heap or a cell.

use super::{Trial, at_each_point};
use crate::ledger::Token;
use std::thread;
use tenure::{
    Admits, AtomicGc, Gc, GcCell, GcFn, GcMutex, GcMutexGuard, GcRefCell, GcRefMut, GcRwLock, GcRwLockReadGuard,
    GcRwLockWriteGuard, Heap, Mutator, Trace,
};
use tenure_tests::heap;

/// Has a point inside the heap, and one in another heap that is entered from `outside`.
fn visit<M: Admits<Token>>(trial: &'static Trial, heap: &Heap<M>) {
    let kept = heap.enter(|mc| mc.handle(mc.alloc(trial.ledger.token())));
    let other = self::heap("verify");
    let step_out = |mc: &mut Mutator<M>| {
        let _lost = trial.pass(mc.root(mc.alloc(trial.ledger.token())));
        mc.outside(|| other.enter(|mc| _ = trial.pass(mc.alloc(trial.ledger.token()))));
    };
    trial.catch(|| heap.enter(step_out));
    heap.enter(|mc| {
        trial.catch(|| step_out(mc));
        assert!(Heap::new_shared().try_enter(|_| ()).is_err(), "the thread is not back inside");
    });
    drop(other);
    heap.enter(|mc| {
        mc.collect();
        assert!(trial.ledger.alive() == 1 && kept.get(mc).is_alive());
    });
}

#[test]
fn of_enter_and_outside_in_every_mode() {
    at_each_point(|trial| visit(trial, &heap("verify")));
    at_each_point(|trial| visit(trial, &Heap::builder().sendable().options("verify").build().unwrap()));
    at_each_point(|trial| {
        let heap = Heap::builder().shared().options("verify").build().unwrap();
        visit(trial, &heap);
        // This would wait for ever for a thread that still counted as inside.
        thread::spawn(move || heap.enter(|mc| mc.collect())).join().unwrap();
    });
}

type Slot<'gc> = Option<Gc<'gc, Token>>;

#[derive(Trace, Default)]
struct Cells<'gc> {
    cell: GcCell<Slot<'gc>>,
    atomic: AtomicGc<'gc, Token>,
    ref_cell: GcRefCell<Slot<'gc>>,
    mutex: GcMutex<Slot<'gc>>,
    rw_lock: GcRwLock<Slot<'gc>>,
}

impl Cells<'_> {
    /// It fails if a borrow or a lock was left behind.
    fn filled(&self) -> usize {
        let guarded =
            [*self.ref_cell.borrow_mut(), *self.mutex.try_lock().unwrap(), *self.rw_lock.try_write().unwrap()];
        let slots = guarded.into_iter().chain([self.cell.get(), self.atomic.load()]);
        slots.flatten().inspect(|token| assert!(token.is_alive())).count()
    }
}

/// A write that is lent a slot stores its pointer before it panics.
fn fill<'a, 'gc>(trial: &Trial, slot: &'a mut Slot<'gc>, young: Slot<'gc>) -> &'a mut Slot<'gc> {
    *slot = young;
    trial.pass(slot)
}

#[test]
fn of_cells_which_are_released_and_remember_what_was_written() {
    type Change = for<'gc> fn(&'static Trial, &'gc Mutator, &'gc Cells<'gc>, Slot<'gc>);
    // Each with whether the pointer is stored before the point.
    let changes: [(bool, Change); _] = [
        (false, |trial, _, cells, young| cells.cell.update(|_| trial.pass(young))),
        (false, |trial, _, cells, young| _ = cells.atomic.update(|_| trial.pass(young))),
        (true, |trial, _, cells, young| _ = cells.ref_cell.replace_with(|slot| *fill(trial, slot, young))),
        (true, |trial, _, cells, young| {
            _ = GcRefMut::map(cells.ref_cell.borrow_mut(), |slot| fill(trial, slot, young))
        }),
        (true, |trial, _, cells, young| _ = GcMutexGuard::map(cells.mutex.lock(), |slot| fill(trial, slot, young))),
        (true, |trial, _, cells, young| {
            _ = GcRwLockWriteGuard::map(cells.rw_lock.write(), |slot| fill(trial, slot, young));
        }),
        (true, |trial, _, cells, young| {
            GcMutexGuard::unlocked(&mut cells.mutex.lock(), || _ = fill(trial, &mut cells.mutex.lock(), young));
        }),
        (true, |trial, _, Cells { rw_lock, .. }, young| {
            GcRwLockReadGuard::unlocked(&mut rw_lock.read(), || _ = fill(trial, &mut rw_lock.write(), young));
        }),
        (true, |trial, _, Cells { rw_lock, .. }, young| {
            GcRwLockWriteGuard::unlocked(&mut rw_lock.write(), || _ = fill(trial, &mut rw_lock.write(), young));
        }),
        (false, |trial, mc, cells, young| {
            cells.cell.set(GcFn::<(), Slot>::new(mc, young, move |_, &young, ()| trial.pass(young)).call(mc, &mut ()));
        }),
    ];
    for (stores_first, change) in changes {
        at_each_point(|trial| {
            trial.in_heap("", |mc| {
                let cells = mc.root(mc.alloc(Cells::default()));
                mc.collect();
                let young = Some(mc.alloc(trial.ledger.token()));
                let has_returned = trial.catch(|| change(trial, mc, Gc::as_ref(cells.get(mc)), young)).is_some();
                mc.collect_minor();
                let stored = usize::from(stores_first || has_returned);
                assert_eq!((cells.get(mc).filled(), trial.ledger.alive()), (stored, stored));
            });
        });
    }
}
