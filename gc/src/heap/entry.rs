//! How a stay begins, and why it may not. The rules are those of [nesting](crate::mutator::nesting).

use super::{
    Local,
    core::Core,
    stay::{Leave, Stay},
};
use crate::{
    collect::strays::Stray,
    mutator::{
        Attachment, Context, World,
        nesting::{Obstacle, Stamp, Way},
        safepoint::{Site, Ticket},
    },
    sizing::{CollectionCause, PauseKind},
};
use std::{error::Error, fmt, marker::PhantomData, slice, sync::Arc};

impl Stay {
    /// Begins the usual stay, of a thread that is in no heap, in a heap that is not tainted.
    ///
    /// # Safety
    /// `is_shared` is what the heap was made with, and the heap is borrowed until the stay [ends](Self::end).
    #[inline(always)]
    pub(super) unsafe fn begin_plain(core: &Core, is_shared: bool, site: Site) -> Option<Self> {
        core.home.require("enter a heap");
        let is_ready = |context: &Arc<Context>| context.nesting.is_vacant() && context.nesting.taint().is_none();
        // SAFETY: a heap that is not shared has its one context. A thread in no heap needs no taint.
        unsafe {
            let is_plain =
                !Context::is_any_attached() && (is_shared || is_ready(core.only_context.as_ref().unwrap_unchecked()));
            if is_plain { Some(Self::begin_first(core, is_shared, site)) } else { None }
        }
    }

    /// Begins any other.
    ///
    /// # Safety
    /// As for [`Stay::begin_plain`].
    #[inline(always)]
    pub(super) unsafe fn begin_nested(core: &Core, is_shared: bool, site: Site) -> Result<Self, EnterError> {
        // SAFETY: `prepare` sees to the taint, and the heap is borrowed. The context of a second stay is the current one,
        // and such a stay never uses its ticket for the handshake.
        Ok(unsafe {
            match Self::prepare(core)? {
                Way::First => Self::begin_first(core, is_shared, site),
                Way::Second => Self::new(core, Attachment::second(), Ticket::default()),
            }
        })
    }

    /// # Safety
    /// As for [`Stay::begin_plain`]. The thread's [`Way`] in is a first stay. If the heap has only one context, that is vacant,
    /// and has the right taint before the program can store a pointer.
    #[inline(always)]
    unsafe fn begin_first(core: &Core, is_shared: bool, site: Site) -> Self {
        // SAFETY: the handshake or the heap's mode gives this thread the context, which the heap keeps alive, and lets
        // no collection start before the thread's next safepoint.
        unsafe {
            if is_shared {
                let (ticket, context) = core.handshake.arrive(site, &core.new_context);
                return Self::new(core, Attachment::first(&context), ticket);
            }
            Self::new(core, Attachment::first(core.only_context.as_ref().unwrap_unchecked()), Ticket::default())
        }
    }

    /// Finds this thread's way into the heap, and sets the taint for that.
    fn prepare(core: &Core) -> Result<Way, EnterError> {
        let way = Way::to(core.heap, core.only_context.is_none())
            .map_err(|obstacle| EnterError(Reason::Obstacle(obstacle)))?;
        let Some(context) = &core.only_context else { return Ok(way) };
        let taint = Stamp::around(core.heap);
        if way == Way::First && !context.nesting.is_vacant() {
            return Err(EnterError(Reason::Taken));
        }
        if way == Way::First && context.nesting.taint() != taint {
            // SAFETY: the context is vacant.
            unsafe { clear_taint(core, context) }.map_err(|Stray| EnterError(Reason::Stray))?;
            if taint.is_some() && core.collector.lock().sizer().is_pretenuring() {
                // SAFETY: the program stores nothing in this stay but through a second one, which sets the taint.
                let mut stay = Leave::<Local>(unsafe { Self::begin_first(core, false, Site::default()) }, PhantomData);
                stay.0.collect(Some(PauseKind::Minor.because(CollectionCause::Nesting)));
            }
        }
        if context.nesting.taint().is_none() && taint.is_some() {
            // SAFETY: it is not tainted.
            unsafe { context.nesting.set_taint(taint) };
        }
        Ok(way)
    }
}

/// Searches a heap that is tainted, and takes the taint away if there is no stray.
///
/// # Safety
/// `context` is the heap's only one, and is vacant.
pub(super) unsafe fn clear_taint(core: &Core, context: &Arc<Context>) -> Result<(), Stray> {
    if context.nesting.taint().is_some() {
        // SAFETY: no stay is running in the heap, which only this thread can reach.
        let world = unsafe { World::stopped(slice::from_ref(context), 1, &|_, _| 0) };
        core.with_collector(|collector| collector.search_between_pauses(&world))?;
        // SAFETY: the search has found nothing.
        unsafe { context.nesting.set_taint(None) };
    }
    Ok(())
}

/// The error of [`Heap::try_enter`](crate::Heap::try_enter). Its message says why the heap could not be entered, and
/// what to do.
///
/// ```
/// # use tenure::*;
/// let (first, second) = (Heap::new(), Heap::new());
/// let error: EnterError = first.enter(|_| second.enter(|_| first.try_enter(|_| ()))).unwrap_err();
/// assert!(error.to_string().contains("from inside another heap"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnterError(Reason);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    Obstacle(Obstacle),
    /// The only context is in use, and not by this thread's chain.
    Taken,
    Stray,
}

impl fmt::Display for EnterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Reason::Obstacle(Obstacle::Covered) => {
                "a heap cannot be entered again from inside another heap that was entered within it: \
                 enter the other heap in `Mutator::outside`, or wait until its `enter` has returned"
            }
            Reason::Obstacle(Obstacle::SharedInsideAnother) => {
                "a shared heap cannot be entered inside another heap: leave that first with `Mutator::outside`"
            }
            Reason::Obstacle(Obstacle::Barred) => "an `owned_bytes` function cannot enter a heap",
            Reason::Taken => "a suspended coroutine is inside this heap",
            Reason::Stray => STRAY,
        })
    }
}

impl Error for EnterError {}

pub(super) const STRAY: &str = "this heap keeps a `Gc` of another heap, which it was given while it was entered inside \
    that one: copy the value instead, or keep a `Handle` of the other heap";
