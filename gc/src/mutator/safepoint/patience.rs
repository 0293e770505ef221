//! How long a thread that is entering a shared heap waits for the others to stop.
//!
//! Waiting for ever would deadlock with a thread that is inside and waits for this one, as a parent does for its
//! workers. Never waiting would starve a heap whose stays overlap. So the wait is short, and doubles until a stop succeeds.
//!
//! A thread that gives up marks the ones that are still running as *late*. While a thread is late, others enter at once,
//! as it may be waiting for them. That would starve a heap whose parents overlap. So a thread that leaves late *owes* a
//! wait: its next entry waits in spite of the late ones, and the parents gather there one by one.

use super::Ticket;
use crate::platform::clock::Stopwatch;
use std::{mem, thread::ThreadId, time::Duration};

/// More delays the workers of a thread that waits inside. Less gives up on more stops that were about to succeed.
const FIRST_WAIT: Duration = Duration::from_millis(2);

/// The longest wait of a thread that owes none, and may well be a worker.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Patience {
    /// Each sort has its own, or the workers' waits would use up all the turns.
    of_owing: Backoff,
    of_others: Backoff,
    /// One for each place.
    standings: Vec<Standing>,
    /// The threads outside that owe a wait. It has room for as many as there are places.
    owing: Vec<ThreadId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Standing {
    #[default]
    OnTime,
    /// It has been running ever since an entering thread gave up on it.
    Late,
    Owing,
}

/// The last wait that was in vain, and the time since it ended.
#[derive(Default)]
struct Backoff(Option<(Duration, Stopwatch)>);

impl Backoff {
    /// It is zero for a while after a wait in vain, so that such waits take a third of the time at most.
    fn wait(&self) -> Duration {
        let Some((last, since)) = &self.0 else { return FIRST_WAIT };
        Some(last.saturating_mul(2)).filter(|&next| since.elapsed() >= next).unwrap_or_default()
    }

    fn note_failure(&mut self, wait: Duration) {
        // Threads that waited together count as one.
        if !self.wait().is_zero() {
            self.0 = Some((wait, Stopwatch::start()));
        }
    }
}

impl Patience {
    pub(super) fn note_arrival(&mut self, Ticket(index): Ticket, thread: ThreadId) {
        if index == self.standings.len() {
            self.standings.push(Standing::OnTime);
            self.owing.reserve(self.standings.len());
        }
        if self.owing.extract_if(.., |&mut owing| owing == thread).count() > 0 {
            self.standings[index] = Standing::Owing;
        }
    }

    /// The thread waits for a stop, or leads one.
    pub(super) fn note_safepoint(&mut self, Ticket(index): Ticket) {
        if self.standings[index] == Standing::Late {
            self.standings[index] = Standing::OnTime;
        }
    }

    pub(super) fn note_leaving(&mut self, Ticket(index): Ticket, thread: ThreadId) {
        if mem::take(&mut self.standings[index]) == Standing::Late {
            // The oldest may have ended.
            self.owing.drain(..usize::from(self.owing.len() == self.standings.len()));
            self.owing.push(thread);
        }
    }

    pub(super) fn note_success(&mut self) {
        (self.of_owing, self.of_others) = Default::default();
        self.standings.fill(Standing::OnTime);
        self.owing.clear();
    }

    fn owes(&self, Ticket(index): Ticket) -> bool {
        self.standings[index] == Standing::Owing
    }

    /// Whether an entering thread is to go in at once.
    pub(super) fn excuses(&self, ticket: Ticket) -> bool {
        !self.owes(ticket) && self.standings.contains(&Standing::Late)
    }

    /// Whether the thread waits only to see who is late, while a `leader` that owes a wait takes the long one.
    fn defers(&self, ticket: Ticket, leader: Ticket) -> bool {
        self.owes(leader) && !self.owes(ticket)
    }

    /// How long an entering thread waits for the stop that `leader`, which may be itself, leads.
    pub(super) fn wait(&self, ticket: Ticket, leader: Ticket) -> Duration {
        match () {
            () if self.excuses(ticket) => Duration::ZERO,
            () if self.owes(ticket) => self.of_owing.wait(),
            () if self.defers(ticket, leader) => FIRST_WAIT,
            () => self.of_others.wait().min(LONGEST_WAIT),
        }
    }

    /// An entering thread has waited in vain for this long, and for the threads that are `running`. Returns whether
    /// that makes them late.
    pub(super) fn note_failure(
        &mut self,
        (ticket, leader): (Ticket, Ticket),
        wait: Duration,
        running: impl Iterator<Item = Ticket>,
    ) -> bool {
        let has_waited = !wait.is_zero() && !self.excuses(ticket);
        if has_waited && !self.defers(ticket, leader) {
            if self.owes(ticket) { &mut self.of_owing } else { &mut self.of_others }.note_failure(wait);
        }
        self.standings[ticket.0] = Standing::OnTime;
        let marks = has_waited && !self.standings.contains(&Standing::Late);
        for Ticket(index) in running.filter(|&other| marks && other != ticket && other != leader) {
            self.standings[index] = Standing::Late;
        }
        marks
    }
}
