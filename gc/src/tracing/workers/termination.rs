//! Deciding that a parallel pass is over.
//!
//! ```text
//!           join                 found nothing to steal
//! outside --------> active <=============================> resting
//!                      |          work was offered            |
//!                      '--- last to rest ---> over <----------'
//! ```
//!
//! Only an active worker has work, in its hands or on offer. So when none is active there is
//! no work, and none can appear: the pass is over, and a worker that comes late is turned away.
//! Nobody waits for a worker that has not joined, so the leader can always finish alone.

use crate::platform::sync::{Condvar, Mutex};

pub(super) struct Termination {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    /// Zero means that the pass is over.
    active: usize,
    offers: u64,
    /// Spares a system call when there is nobody to wake.
    resting: usize,
}

impl Termination {
    /// Starts with the leader active.
    pub(super) fn new() -> Self {
        Self { state: Mutex::new(State { active: 1, offers: 0, resting: 0 }), changed: Condvar::new() }
    }

    /// Starts another pass, with the leader active.
    pub(super) fn restart(&mut self) {
        self.state.lock().active = 1;
    }

    /// Makes another worker active, unless the pass is over.
    pub(super) fn join(&self) -> bool {
        self.state.lock().activate()
    }

    /// Says that the caller has put work where it can be stolen.
    pub(super) fn offer(&self) {
        let mut state = self.state.lock();
        state.offers += 1;
        if state.resting > 0 {
            drop(state);
            self.changed.notify_one();
        }
    }

    /// For an active worker that has no work left: returns what `steal` finds, resting between
    /// tries, or `None` once the pass is over.
    pub(super) fn find_work<T>(&self, mut steal: impl FnMut() -> Option<T>) -> Option<T> {
        loop {
            let offers = self.state.lock().offers;
            if let Some(work) = steal() {
                return Some(work);
            }
            let mut state = self.state.lock();
            state.active -= 1;
            if state.active == 0 && state.resting > 0 {
                self.changed.notify_all();
            }
            state.resting += 1;
            state = self.changed.wait_while(state, |state| state.active != 0 && state.offers == offers);
            state.resting -= 1;
            if !state.activate() {
                return None;
            }
        }
    }

    /// Ends the pass if the caller is the only active worker. It has nothing on offer, and it keeps its work.
    pub(super) fn end_if_alone(&self) -> bool {
        let mut state = self.state.lock();
        let is_alone = state.active == 1;
        if is_alone {
            state.active = 0;
            self.changed.notify_all();
        }
        is_alone
    }
}

impl State {
    fn activate(&mut self) -> bool {
        // Rust 1.95 miscompiles the shorter `self.active += usize::from(is_open)` when it optimizes.
        if self.active == 0 {
            return false;
        }
        self.active += 1;
        true
    }
}
