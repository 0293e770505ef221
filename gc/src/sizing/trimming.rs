//! How much of the unused ends of old blocks goes back to the system.
//!
//! Trimming a block's tail takes a system call, and costs its chunk the huge page. So a heap keeps
//! its tails while they are a small part of it, and trims only the excess.

use super::{Goal, PauseKind, Readings};
use crate::config::tunables::*;

/// The bytes to trim after a pause, in a heap that may have `max_heap`.
pub(super) fn bytes_to_trim(kind: PauseKind, readings: &Readings, max_heap: usize, has_pause_goal: bool) -> usize {
    let kept = (readings.occupied / UNTRIMMED_SHARE).max(MIN_UNTRIMMED_BYTES).min(max_heap / UNTRIMMED_SHARE);
    let excess = readings.trimmable.saturating_sub(kept);
    match kind {
        PauseKind::Compact(Goal::Smallest) => readings.trimmable,
        PauseKind::Slice(_) => excess.min(HURRIED_SCAVENGE_BYTES),
        PauseKind::Minor if has_pause_goal => excess.min(HURRIED_SCAVENGE_BYTES),
        _ => excess,
    }
}
