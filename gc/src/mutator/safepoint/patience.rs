//! How long a thread that is entering a shared heap waits for the others to stop.
//!
//! Waiting for ever would deadlock with a thread that is inside and waits for this one. Never waiting would starve a
//! heap whose stays overlap. So the wait is short, and doubles until a stop succeeds.

use crate::platform::clock::Stopwatch;
use std::time::Duration;

/// More delays the workers of a thread that waits inside. Less gives up on more stops that were about to succeed.
const FIRST_WAIT: Duration = Duration::from_millis(2);

#[derive(Default)]
pub(super) struct Patience {
    /// The last wait that was in vain, and the time since it ended.
    failed: Option<(Duration, Stopwatch)>,
}

impl Patience {
    /// It is zero for a while after a wait in vain, so that such waits take a third of the time at most.
    pub(super) fn wait(&self) -> Duration {
        match &self.failed {
            None => FIRST_WAIT,
            Some((wait, since)) => {
                Some(wait.saturating_mul(2)).filter(|&next| since.elapsed() >= next).unwrap_or_default()
            }
        }
    }

    pub(super) fn note_failure(&mut self, wait: Duration) {
        self.failed = Some((wait, Stopwatch::start()));
    }
}
