//! Sharing one pass's work by stealing.
//!
//! Each worker keeps half of its work on offer, where an idle one can take it. It divides its list
//! again only once that has gone, so one place for each worker is enough.

use super::{Worker, termination::Termination};
use crate::{
    config::tunables::{BATCH_OBJECTS, SERIAL_OBJECTS, STEAL_ATTEMPTS},
    platform::{
        fallible::{Refused, try_repeat},
        spin_lock::SpinLock,
    },
    tracing::WorkList,
};
use std::{
    hint,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

#[derive(Default)]
#[repr(align(128))]
struct Offer {
    /// Changes under the lock, and is read without it.
    is_filled: AtomicBool,
    work: SpinLock<Option<WorkList>>,
}

impl Offer {
    fn put(&self, part: WorkList) {
        let mut work = self.work.lock();
        assert!(work.replace(part).is_none(), "only its owner fills an offer");
        self.is_filled.store(true, Relaxed);
    }

    #[inline(never)]
    fn take(&self) -> Option<WorkList> {
        let mut work = self.is_filled.load(Relaxed).then(|| self.work.lock())?;
        self.is_filled.store(false, Relaxed);
        work.take()
    }
}

pub(super) struct Stealing<'t> {
    offers: Vec<Offer>,
    termination: &'t Termination,
    is_forced: bool,
}

impl<'t> Stealing<'t> {
    pub(super) fn new(workers: usize, termination: &'t mut Termination, is_forced: bool) -> Result<Self, Refused> {
        let offers = try_repeat(workers, Offer::default)?;
        termination.restart();
        Ok(Self { offers, termination, is_forced })
    }

    /// Lets a worker other than the leader take part, unless the pass is over.
    pub(super) fn join(&self) -> bool {
        self.termination.join()
    }

    /// Returns when all the work is done, or for the leader, whose index is zero, when it has all
    /// that is left and cannot divide it.
    ///
    /// # Safety
    /// The world is stopped. Each index takes part once, and any but the leader's has [joined](Self::join).
    pub(super) unsafe fn take_part(&self, index: usize, worker: &mut dyn Worker) {
        let (offer, batch) = (&self.offers[index], if self.is_forced { 2 } else { BATCH_OBJECTS });
        let mut lonely_objects = 0;
        loop {
            while !worker.work().is_empty() {
                if offer.is_filled.load(Relaxed) {
                    lonely_objects = 0;
                } else if let Some(part) = worker.work().divide(self.is_forced) {
                    offer.put(part);
                    self.termination.offer();
                    lonely_objects = 0;
                    if self.is_forced {
                        thread::yield_now();
                    }
                } else if index == 0 && !self.is_forced {
                    lonely_objects += batch;
                    if lonely_objects >= SERIAL_OBJECTS && self.termination.end_if_alone() {
                        return;
                    }
                }
                // SAFETY: the world is stopped, and the worker knows that it has company.
                unsafe { worker.run(batch, true) };
            }
            match offer.take().or_else(|| self.wait_for_work()) {
                Some(part) => worker.work().take_over(part),
                None => return,
            }
        }
    }

    fn wait_for_work(&self) -> Option<WorkList> {
        self.termination.find_work(|| {
            let attempts = if self.is_forced { 1 } else { STEAL_ATTEMPTS };
            (0..attempts).find_map(|_| {
                hint::spin_loop();
                self.offers.iter().find_map(Offer::take)
            })
        })
    }
}
