//! Running pieces of the program's code so that a panic in one neither skips the others nor aborts.

use std::{
    any::Any,
    mem,
    panic::{self, AssertUnwindSafe},
    thread,
};

type Payload = Box<dyn Any + Send>;

/// The first panic of a destructor or a callback, held until the heap's work is done.
#[derive(Default)]
#[must_use]
pub(crate) struct FirstPanic(Option<Payload>);

impl FirstPanic {
    /// Returns `None` if `body` panics.
    pub(crate) fn catch<R>(&mut self, body: impl FnOnce() -> R) -> Option<R> {
        let keep = |payload| if self.0.is_none() { self.0 = Some(payload) } else { discard(payload) };
        panic::catch_unwind(AssertUnwindSafe(body)).map_err(keep).ok()
    }

    pub(crate) fn drop_each<T>(&mut self, values: impl IntoIterator<Item = T>) {
        for value in values {
            self.catch(|| drop(value));
        }
    }

    pub(crate) fn resume(self) {
        if let Some(payload) = self.0 {
            panic::resume_unwind(payload);
        }
    }

    /// For a destructor, out of which a second panic would abort.
    pub(crate) fn resume_unless_unwinding(self) {
        if thread::panicking() { self.0.into_iter().for_each(discard) } else { self.resume() }
    }
}

/// A payload's own destructor can panic. That payload is leaked, lest it go on for ever.
fn discard(payload: Payload) {
    panic::catch_unwind(AssertUnwindSafe(|| drop(payload))).unwrap_or_else(mem::forget);
}
