//! The program's callbacks that run before a collection: those of toggle roots.

use super::{Mode, Mutator};
use crate::platform::{first_panic::FirstPanic, sync::Mutex};
use std::sync::Arc;

/// A closure of the program's that the heap's mode admits.
pub(super) struct Callback<F: ?Sized>(F);

// SAFETY: `new` was promised that every thread that gets the closure may call and drop it.
unsafe impl<F: ?Sized> Send for Callback<F> {}
// SAFETY: as for `Send`.
unsafe impl<F: ?Sized> Sync for Callback<F> {}

impl<F> Callback<F> {
    /// # Safety
    /// It is kept in a heap, and any thread that can enter or drop that heap may call and drop `closure`.
    pub(super) unsafe fn new(closure: F) -> Self {
        Self(closure)
    }
}

impl<F: ?Sized> Callback<F> {
    pub(super) fn get(&self) -> &F {
        &self.0
    }
}

#[derive(Default)]
pub(super) struct PreCollection(Mutex<State>);

#[derive(Default)]
struct State {
    /// In the order of their ids.
    entries: Vec<Entry>,
    next_id: u64,
    /// The first id after each of the last two pauses. An object is old once it has survived two.
    young_from: [u64; 2],
}

struct Entry {
    id: u64,
    /// It returns whether to be called again.
    callback: Option<Arc<Callback<dyn Fn() -> bool>>>,
}

impl State {
    fn first_from(&mut self, id: u64) -> Option<&mut Entry> {
        let index = self.entries.partition_point(|entry| entry.id < id);
        self.entries.get_mut(index)
    }
}

impl PreCollection {
    /// Calls those whose targets may be young, or if `is_major`, all. Returns whether none panicked.
    pub(super) fn run(&self, is_major: bool, panic: &mut FirstPanic) -> bool {
        let state = self.0.lock();
        let (mut next, end) = (if is_major { 0 } else { state.young_from[0] }, state.next_id);
        drop(state);
        // Other threads change the list meanwhile, and none of the program's code may run under its lock.
        let find = |id| {
            self.0.lock().first_from(id).filter(|entry| entry.id < end).map(|entry| (entry.id, entry.callback.clone()))
        };
        let mut any_finished = false;
        while next < end
            && let Some((id, callback)) = find(next)
        {
            next = id + 1;
            let Some(callback) = callback else { continue };
            let goes_on = panic.catch(|| callback.get()());
            if is_major && goes_on == Some(false) {
                // `callback` has the last count.
                self.0.lock().first_from(id).filter(|entry| entry.id == id).map(|entry| entry.callback.take());
                any_finished = true;
            }
            panic.drop_each([callback]);
            if goes_on.is_none() {
                return false;
            }
        }
        if any_finished {
            self.0.lock().entries.retain(|entry| entry.callback.is_some());
        }
        true
    }

    pub(super) fn note_pause(&self) {
        let mut state = self.0.lock();
        state.young_from = [state.young_from[1], state.next_id];
    }

    pub(super) fn drop_all(&mut self, panic: &mut FirstPanic) {
        panic.drop_each(self.0.get_mut().entries.drain(..));
    }
}

impl<M: Mode> Mutator<M> {
    /// Has `callback` called before each collection that could free an object that exists now, until it returns false.
    ///
    /// # Safety
    /// Any thread that can enter the heap may call and drop `callback`.
    pub(crate) unsafe fn call_before_collections(&self, callback: impl Fn() -> bool + 'static) {
        // SAFETY: it goes in this heap, whose threads may all use it.
        let callback = Arc::new(unsafe { Callback::new(callback) });
        let mut state = self.stay.core().pre_collection.0.lock();
        let id = state.next_id;
        state.next_id += 1;
        state.entries.push(Entry { id, callback: Some(callback) });
    }
}
