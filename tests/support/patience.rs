//! Waiting for what depends on the scheduler.

use std::{
    thread,
    time::{Duration, Instant},
};

/// How long a test waits for what must happen, so that it fails and does not hang.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Repeats `attempt` until it returns true. Without `force-parallel`, for instance, the leader of a
/// collection may finish before any worker has woken.
#[track_caller]
pub fn eventually(what: &str, mut attempt: impl FnMut() -> bool) {
    let start = Instant::now();
    while !attempt() {
        assert!(start.elapsed() < PATIENCE, "it never happened that {what}");
        thread::sleep(Duration::from_millis(1));
    }
}
