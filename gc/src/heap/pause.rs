//! What a thread does at a safepoint: stop the world, collect, and run the destructors.

use super::{core::Core, span::Span};
use crate::{
    collect::Collector,
    mutator::{
        World, growth,
        safepoint::{StopRequest, Ticket},
    },
    platform::{abort::warn, clock::Stopwatch, first_panic::FirstPanic},
    sizing::Request,
    stats::Collection,
};
use std::{slice, sync::atomic::Ordering::Relaxed, thread::Thread, time::Duration};

/// Carries out `request`, or if that is `None`, what is due. It catches each panic of the program's code.
///
/// # Safety
/// This thread is attached to the heap with `ticket`, is at a safepoint, and has parked its TLAB.
pub(super) unsafe fn collect(core: &Core, ticket: Ticket, request: Option<Request>) -> FirstPanic {
    let mut panic = FirstPanic::default();
    let (mut next, mut stop) = (request, StopRequest { ticket, refusals: 0 });
    let mut has_waited = request.is_none() && core.handshake.is_stopping() && core.handshake.step_in(ticket);
    let mut span = Span::new(&core.open_spans);
    loop {
        let collector = core.collector.lock();
        // Another thread's collection serves this one too, unless memory has run out since.
        let has_failed = collector.sizer().has_failed();
        let request = next.or_else(|| collector.request_due().filter(|_| !has_waited || has_failed));
        let Some(request) = request.or(span.owed_request()) else { break };
        let judges_old = collector.may_end_marking(request.kind);
        drop(collector);
        let can_wait = next.is_none() && !has_failed;
        if !core.pre_collection.run(judges_old, &mut panic) || !span.open(request, can_wait, &mut panic) {
            break;
        }
        // SAFETY: this thread holds no pointer into the heap but in roots.
        let Some((collection, after)) = (unsafe { collect_once(core, stop, request, &mut panic) }) else {
            has_waited = true;
            stop.refusals += 1;
            continue;
        };
        span.close(&collection, &mut panic);
        core.observers.tell(&collection, &mut panic);
        next = after;
        if next.is_none() {
            break;
        }
    }
    panic.drop_each([span]);
    panic
}

/// Runs one pause and its destructors. Returns its record and the pause that must follow, or `None`
/// if it had to wait for another thread's pause instead.
///
/// # Safety
/// As for [`collect`].
unsafe fn collect_once(
    core: &Core,
    stop: StopRequest,
    request: Request,
    panic: &mut FirstPanic,
) -> Option<(Collection, Option<Request>)> {
    let pause = |collector: &mut Collector, world: &World<'_>, wait| {
        let (dead, summary) = collector.collect(world, request);
        let collection = core.counters.lock().add(&summary, wait, collector);
        core.pre_collection.note_pause();
        core.verdict.store(collector.verdict() as u8, Relaxed);
        (dead, summary, collection)
    };
    // SAFETY: this thread holds no pointer into the heap but in roots.
    let (mut dead, summary, collection) = unsafe { with_world(core, stop, pause) }?;
    if core.logs {
        warn(format_args!("{collection}"));
    }
    let stopwatch = Stopwatch::start();
    // SAFETY: this thread is running again, so no collection starts until its next safepoint, and a
    // destructor has no mutator to reach one with.
    let next = unsafe {
        growth::while_dropping(|| dead.drop_all(panic));
        core.with_collector(|collector| collector.finish(&summary, dead, stopwatch.elapsed()))
    };
    Some((collection, next))
}

/// Runs `body` with the world stopped, and tells it how long that took. Returns `None` if it had to
/// wait for another thread's pause instead.
///
/// # Safety
/// As for [`collect`].
pub(super) unsafe fn with_world<R>(
    core: &Core,
    request: StopRequest,
    body: impl FnOnce(&mut Collector, &World<'_>, Duration) -> R,
) -> Option<R> {
    let run = |world: World<'_>, wait| core.with_collector(|collector| body(collector, &world, wait));
    if let Some(context) = &core.only_context {
        // SAFETY: this thread has the only context, and is at a safepoint.
        return Some(run(unsafe { World::stopped(slice::from_ref(context), 1, &|_, _| 0) }, Duration::ZERO));
    }
    let name_late_thread = |thread: &Thread| {
        warn(format_args!(
            "a collection has waited {:?} for thread `{}` ({:?}): it must reach a safepoint, or block in `outside`",
            core.stall_warning.unwrap_or_default(),
            thread.name().unwrap_or("unnamed"),
            thread.id(),
        ));
    };
    let stop = core.handshake.stop(request, core.stall_warning.map(|time| (time, &name_late_thread as _)))?;
    let recruit = |task, wanted| core.handshake.offer(task, wanted);
    // SAFETY: the handshake holds every other thread until it is resumed. A context made since is still empty.
    let result = run(unsafe { World::stopped(&stop.contexts, stop.threads, &recruit) }, stop.wait);
    core.handshake.resume();
    Some(result)
}
