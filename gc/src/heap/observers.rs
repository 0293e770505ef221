//! Telling the program about each collection.

use super::{Admits, Mutator, callbacks::Callback};
use crate::{
    object::Leaf,
    platform::{first_panic::FirstPanic, sync::Mutex},
    stats::Collection,
};
use std::sync::Arc;

type Observer = Callback<dyn Fn(&Collection)>;

#[derive(Default)]
pub(super) struct Observers(Mutex<Vec<Arc<Observer>>>);

impl Observers {
    pub(super) fn tell(&self, collection: &Collection, panic: &mut FirstPanic) {
        let count = self.0.lock().len();
        for index in 0..count {
            let observer = Arc::clone(&self.0.lock()[index]);
            panic.catch(|| observer.get()(collection));
        }
    }

    pub(super) fn drop_all(&mut self, panic: &mut FirstPanic) {
        panic.drop_each(self.0.get_mut().drain(..));
    }
}

impl<M: super::Mode> Mutator<M> {
    /// Registers `observer`, which is called after each [pause](crate::Heap#generations) of this heap for as long as
    /// the heap lives.
    ///
    /// The observer runs on the thread that collected, after the destructors, with no lock held. If it panics, the
    /// panic propagates from the call that collected, and the heap stays usable.
    ///
    /// ```
    /// use std::{cell::Cell, rc::Rc};
    ///
    /// let dropped = Rc::new(Cell::new(0usize));
    /// tenure::Heap::new().enter(|mc| {
    ///     let seen = dropped.clone();
    ///     mc.on_collection(move |collection| seen.set(seen.get() + collection.objects_dropped));
    ///     mc.alloc(String::from("garbage"));
    ///     mc.collect();
    ///     assert_eq!(dropped.get(), 1);
    /// });
    /// ```
    pub fn on_collection<F: Fn(&Collection) + 'static>(&self, observer: F)
    where
        M: Admits<Leaf<F>>,
    {
        self.home().require("observe a heap");
        // SAFETY: the mode admits the observer.
        let observer = Arc::new(unsafe { Callback::new(observer) });
        self.stay.core().observers.0.lock().push(observer);
    }
}
