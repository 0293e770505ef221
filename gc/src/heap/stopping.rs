//! Stopping the threads of a shared heap. A program that makes no such heap compiles and links none of this.

use super::core::Core;
use crate::{
    mutator::{
        Context, World,
        safepoint::{Handshake, Refusal, StopRequest, Ticket},
    },
    platform::{abort::warn, on_demand::OnDemand},
};
use std::{sync::Arc, thread::Thread, time::Duration};

type InPause<'a> = &'a mut dyn FnMut(World<'_>, Duration);

pub(super) struct Stopping {
    pub(super) poll: fn(&Handshake<Arc<Context>>, Ticket, bool) -> Option<Refusal>,
    pub(super) is_out_of_patience: fn(&Handshake<Arc<Context>>, Ticket) -> bool,
    pub(super) with_world: unsafe fn(&Core, StopRequest, InPause<'_>) -> Result<(), Refusal>,
}

static ENABLED: OnDemand<Stopping> = OnDemand::new();

/// Comes before a shared heap is made.
#[inline]
pub(super) fn enable() {
    ENABLED.enable(&Stopping { poll: Handshake::poll, is_out_of_patience: Handshake::is_out_of_patience, with_world });
}

pub(super) fn stopping() -> &'static Stopping {
    ENABLED.get().expect("making a shared heap enables it")
}

/// Runs `body` with the world stopped, and tells it how long that took.
///
/// # Safety
/// The heap is shared, and this thread's only stay in it is at a safepoint.
#[inline]
unsafe fn with_world(core: &Core, request: StopRequest, body: InPause<'_>) -> Result<(), Refusal> {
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
    body(unsafe { World::stopped(&stop.contexts, stop.threads, &recruit) }, stop.wait);
    core.handshake.resume();
    Ok(())
}
