//! How destructors and pauses report to the driver.

use crate::{graph::Id, refusal::granting};
use std::{
    mem,
    sync::{Arc, Mutex, MutexGuard},
};
use tenure::{Collection, CollectionKind, Trace};

#[derive(Clone, Default, Trace)]
pub struct Ledger(#[trace(skip)] Arc<Mutex<News>>);

#[derive(Default)]
pub struct News {
    pub has_paused: bool,
    pub dropped: Vec<Id>,
    /// Whether there has been a slice since the last marking ended. Taking the news leaves it.
    has_sliced: bool,
}

impl Ledger {
    pub fn note_pause(&self, pause: &Collection) {
        let mut news = self.news();
        news.has_paused = true;
        news.has_sliced = pause.live_bytes.is_none() && (news.has_sliced || pause.kind == CollectionKind::Slice);
    }

    pub fn may_be_marking(&self) -> bool {
        self.news().has_sliced
    }

    pub fn take_news(&self) -> News {
        let mut news = self.news();
        let left = News { has_sliced: news.has_sliced, ..News::default() };
        mem::replace(&mut news, left)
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
