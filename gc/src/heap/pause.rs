//! What a thread does at a safepoint: stop the world, collect, and run the destructors.

use super::{core::Core, entry::STRAY, log, span::Span, stopping::stopping};
use crate::{
    collect::{
        Collector,
        strays::{Exposure, Stray},
    },
    mutator::{
        World, growth,
        nesting::{Nesting, Stamp},
        safepoint::{Refusal, StopRequest, Ticket},
    },
    platform::{clock::Stopwatch, first_panic::FirstPanic},
    sizing::Request,
    stats::Collection,
};
use std::{slice, sync::atomic::Ordering::Relaxed, time::Duration};

/// Proof that this thread holds no pointer into a heap but in roots, unless its context is held.
pub(super) struct Safepoint<'a> {
    core: &'a Core,
    nesting: &'a Nesting,
    stop: StopRequest,
}

impl<'a> Safepoint<'a> {
    /// # Safety
    /// This thread's first stay in the heap has `nesting` and `ticket`, and is at a safepoint for `'a`.
    pub(super) unsafe fn new(core: &'a Core, nesting: &'a Nesting, ticket: Ticket, is_entering: bool) -> Self {
        Self { core, nesting, stop: StopRequest { ticket, refusals: 0, is_entering } }
    }

    /// Carries out `request`, or if that is `None`, what is due. It catches each panic of the program's code.
    pub(super) fn collect(mut self, request: Option<Request>) -> FirstPanic {
        let (core, mut next, mut panic) = (self.core, request, FirstPanic::default());
        let is_polling = request.is_none() && core.handshake.is_stopping();
        let mut refusal =
            is_polling.then(|| (stopping().poll)(&core.handshake, self.stop.ticket, self.stop.is_entering)).flatten();
        let mut span = Span::new(&core.open_spans);
        while refusal != Some(Refusal::GaveUp) {
            let collector = core.collector.lock();
            // Another thread's collection serves this one too, unless memory has run out since.
            let has_failed = collector.sizer().has_failed();
            let request = next.or_else(|| collector.request_due().filter(|_| refusal.is_none() || has_failed));
            let Some(request) = request.or(span.owed_request()) else { break };
            let judges_old = collector.may_end_marking(request.kind);
            drop(collector);
            let can_wait = next.is_none() && !has_failed;
            if !core.pre_collection.run(judges_old, &mut panic) || !span.open(request, can_wait, &mut panic) {
                break;
            }
            match self.collect_once(request, &mut panic) {
                Ok(Ok((collection, after))) => {
                    span.close(&collection, &mut panic);
                    core.observers.tell(&collection, &mut panic);
                    next = after;
                    if next.is_none() {
                        break;
                    }
                }
                Ok(Err(Stray)) => {
                    panic.catch(|| panic!("{STRAY}"));
                    break;
                }
                Err(why) => (refusal, self.stop.refusals) = (Some(why), self.stop.refusals + 1),
            }
        }
        if let Some(unfinished) = next.filter(|_| refusal == Some(Refusal::GaveUp)) {
            core.with_collector(|collector| collector.postpone(unfinished));
        }
        panic.drop_each([span]);
        panic
    }

    /// Runs one pause and its destructors. Returns its record and the pause that must follow.
    fn collect_once(
        &self,
        request: Request,
        panic: &mut FirstPanic,
    ) -> Result<Result<(Collection, Option<Request>), Stray>, Refusal> {
        let (core, exposure) = (self.core, self.exposure());
        let pause = |collector: &mut Collector, world: &World<'_>, wait| {
            let (dead, summary) = collector.collect(world, request, exposure)?;
            let collection = core.counters.lock().add(&summary, wait, collector);
            core.pre_collection.note_pause();
            core.verdict.store(collector.verdict() as u8, Relaxed);
            Ok((dead, summary, collection))
        };
        Ok(self.with_world(pause)?.map(|(mut dead, summary, collection)| {
            if core.logs {
                log::write(&collection);
            }
            let stopwatch = Stopwatch::start();
            // SAFETY: this thread is running again, so no collection starts until its next safepoint. A
            // destructor reaches none, as its stays in this heap are second ones.
            let next = unsafe {
                growth::while_dropping(|| dead.drop_all(panic));
                core.with_collector(|collector| collector.finish(&summary, dead, stopwatch.elapsed()))
            };
            (collection, next)
        }))
    }

    #[cfg(feature = "profile")]
    pub(super) fn capture(mut self, with_ids: bool) -> Result<crate::collect::capture::Capture, Stray> {
        loop {
            let is_tainted = self.nesting.taint().is_some();
            let captured = self.with_world(|collector, world, _| {
                if is_tainted {
                    collector.search_between_pauses(world)?;
                }
                Ok(collector.capture(world, with_ids))
            });
            match captured {
                Ok(captured) => return captured,
                Err(_) => self.stop.refusals += 1,
            }
        }
    }

    fn exposure(&self) -> Exposure {
        match self.nesting.taint() {
            Some(_) => Exposure::Tainted,
            None if Stamp::around(self.core.heap).is_some() => Exposure::Coming,
            None => Exposure::None,
        }
    }

    /// Runs `body` with the world stopped, and tells it how long that took.
    fn with_world<R>(&self, body: impl FnOnce(&mut Collector, &World<'_>, Duration) -> R) -> Result<R, Refusal> {
        let core = self.core;
        // A destructor or a callback may have left a coroutine inside.
        self.nesting.require_free();
        let (mut body, mut result) = (Some(body), None);
        let run = &mut |world: World<'_>, wait| {
            result = body.take().map(|body| core.with_collector(|collector| body(collector, &world, wait)));
        };
        match &core.only_context {
            // SAFETY: this thread has the only context, and its only stay there is at a safepoint.
            Some(context) => run(unsafe { World::stopped(slice::from_ref(context), 1, &|_, _| 0) }, Duration::ZERO),
            // SAFETY: this thread's only stay in the heap is at a safepoint.
            None => unsafe { (stopping().with_world)(core, self.stop, run) }?,
        }
        Ok(result.expect("the world was stopped"))
    }
}
