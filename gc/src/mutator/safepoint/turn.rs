//! Drawing out the wait of a new parent while the earlier ones are getting on.
//!
//! Under overload, parents pile up inside faster than the [waits](super::patience) double from one attempt to the next.
//! So a leader that pays its site's debt waits in *turns*, and takes a longer one as long as some stay has ended in the
//! last. That ends: the turns reach a limit, after which only the end of a stay older than its own earns another.

use std::time::Duration;

/// The least first turn, for each older stay. The more there are, the longer the system may leave them all waiting, and
/// the more a failed attempt costs. Less gives up sooner when the thread is a worker that they need.
const QUIET_PER_STAY: Duration = Duration::from_millis(2);

/// The limit on a turn, for each older stay. More lets each parent have more work left. Less gives up sooner on one
/// that stays for long.
const TIME_PER_STAY: Duration = Duration::from_millis(32);

/// The limit however many they are. The turns up to it take about a second.
const LONGEST_TURN: Duration = Duration::from_millis(500);

/// What a leader sees of the others.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The running stays that began before its own.
    pub(super) older: u32,
    /// How many stays have ever ended.
    pub(super) ended: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub(super) time: Duration,
    /// This turn, and those before it since an older stay last ended.
    pub(super) in_vain: Duration,
    /// At its start, with the fewest older stays so far. It is `None` for a thread that takes only one turn.
    before: Option<Progress>,
}

impl Turn {
    pub(super) fn first(time: Duration, now: Option<Progress>) -> Self {
        let before = now.filter(|_| !time.is_zero());
        let time =
            time.max(before.map_or(Duration::ZERO, |now| QUIET_PER_STAY.saturating_mul(now.older).min(LONGEST_TURN)));
        Self { time, in_vain: time, before }
    }

    /// The turn that follows this one, if any.
    pub(super) fn next(self, now: Option<Progress>) -> Option<Self> {
        let (before, now) = self.before.zip(now)?;
        let older = now.older.min(before.older);
        let is_short = self.time < TIME_PER_STAY.saturating_mul(older).min(LONGEST_TURN);
        let time = if is_short { (self.time * 2).min(LONGEST_TURN) } else { self.time };
        let in_vain = if older < before.older { time } else { self.in_vain + time };
        (older < before.older || (is_short && now.ended != before.ended)).then_some(Self {
            time,
            in_vain,
            before: Some(Progress { older, ..now }),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds of each turn of a leader that sees `older(n)` stays, and `ended(n)` ends, after `n` turns.
    fn turns(older: fn(u32) -> u32, ended: fn(u32) -> u32) -> Vec<u128> {
        let progress = |count| Some(Progress { older: older(count), ended: ended(count).into() });
        let mut turn = Some(Turn::first(Duration::from_millis(16), progress(0)));
        let mut take = |count| turn.inspect(|this| turn = this.next(progress(count)));
        (1..100).map_while(|count| Some(take(count)?.time.as_millis())).collect()
    }

    #[test]
    fn a_wait_lasts_while_stays_end_but_not_for_ever() {
        assert_eq!(turns(|_| 4, |_| 0), [16]);
        assert_eq!(turns(|_| 4, |count| count.min(1)), [16, 32]);
        assert_eq!(turns(|_| 4, |count| count), [16, 32, 64, 128]);
        assert_eq!(turns(|count| 4 + count % 2, |count| count), [16, 32, 64, 128]);
        assert_eq!(turns(|count| 4u32.saturating_sub(count), |count| count), [16, 32, 64, 64, 64]);
        assert_eq!(turns(|_| 50, |count| count), [100, 200, 400, 500]);
        assert_eq!(turns(|_| 10_000, |count| count), [500]);
    }

    #[test]
    fn only_the_turns_since_an_older_stay_ended_are_in_vain() {
        let progress = |older, ended| Some(Progress { older, ended });
        let second = Turn::first(Duration::from_millis(20), progress(9, 0)).next(progress(9, 1)).unwrap();
        let third = second.next(progress(8, 2)).unwrap();
        assert_eq!([second, third].map(|turn| turn.in_vain.as_millis()), [20 + 40, 80]);
    }
}
