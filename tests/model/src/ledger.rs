//! How destructors and pauses report to the driver.

use crate::{graph::Id, refusal::granting};
use std::{
    mem,
    sync::{Arc, Mutex, MutexGuard},
};
use tenure::Trace;

#[derive(Clone, Default, Trace)]
pub struct Ledger(#[trace(skip)] Arc<Mutex<News>>);

#[derive(Default)]
pub struct News {
    pub has_paused: bool,
    pub dropped: Vec<Id>,
}

impl Ledger {
    pub fn note_pause(&self) {
        self.news().has_paused = true;
    }

    pub fn take_news(&self) -> News {
        mem::take(&mut self.news())
    }

    fn news(&self) -> MutexGuard<'_, News> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

/// Reports the drop of the object that holds it.
#[derive(Trace)]
pub struct Tracker {
    pub owner: Id,
    pub ledger: Ledger,
}

impl Drop for Tracker {
    fn drop(&mut self) {
        granting(|| self.ledger.news().dropped.push(self.owner));
    }
}
