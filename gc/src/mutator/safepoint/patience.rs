//! How long a thread that is entering a shared heap waits for the others to stop.
//!
//! Waiting for ever would deadlock with a thread that is inside and waits for this one, as a parent does for its
//! workers. Never waiting would starve a heap whose stays overlap. So the wait is short, and doubles until a stop succeeds.
//!
//! A thread that gives up marks the ones that are still running as *late*. While a thread is late, others enter at once,
//! as it may be waiting for them. That would starve a heap whose parents overlap. So a thread that leaves late *owes* a
//! wait: its next entry waits in spite of the late ones, and the parents gather there one by one.
//!
//! A parent's thread may never come back, so its [`Site`] owes a wait too, which every thread that enters there pays.
//! Workers can be late as well, and their site must stay open. A worker's stay lies within its parent's, so a site owes
//! only if its thread leaves with no older late one inside. A site may still serve both, so the sites' debts are
//! forgotten when paying them was in vain, and do not count while a thread that pays its own leads.
//!
//! These rules only choose how long a wait is. Each one ends, so a wrong guess costs time and cannot deadlock.

use super::{Ticket, turn::Progress};
use crate::platform::clock::Stopwatch;
use std::{any::type_name, mem, panic::Location, ptr, thread::ThreadId, time::Duration};

/// More delays the workers of a thread that waits inside. Less gives up on more stops that were about to succeed.
const FIRST_WAIT: Duration = Duration::from_millis(2);

/// The longest wait of a thread that may well be a worker, unless the stays themselves are longer.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// The code that enters a heap. Nothing else tells a new parent from a new worker.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Site {
    call: usize,
    /// Tells apart the callers of a generic function that enters for them.
    closure: usize,
}

impl Site {
    /// The caller, which enters with a closure of type `F`. One site may have a few values, which then owe separately.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn of<F>() -> Self {
        Self { call: ptr::from_ref(Location::caller()).addr(), closure: type_name::<F>().as_ptr().addr() }
    }
}

#[derive(Default)]
pub(super) struct Patience {
    /// Each sort has its own, or the workers' waits would use up all the turns.
    of_threads: Backoff,
    of_sites: Backoff,
    of_others: Backoff,
    /// One for each place.
    stays: Vec<Stay>,
    arrivals: u64,
    departures: u64,
    /// The threads outside that owe a wait. It has room for as many as there are places.
    owing_threads: Vec<ThreadId>,
    owing_sites: Vec<Site>,
    /// Runs from the last wait in vain, so that it leaves out the time for which a parent's workers were kept waiting.
    since_failure: Option<Stopwatch>,
    /// The longest that a late parent has taken to leave, on that clock.
    longest_overstay: Duration,
}

#[derive(Clone, Copy, Default)]
struct Stay {
    standing: Standing,
    site: Site,
    /// Lower for a stay that began earlier.
    number: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Standing {
    #[default]
    OnTime,
    /// It has been running ever since an entering thread gave up on it.
    Late,
    Owing(Debtor),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Debtor {
    Thread,
    Site,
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
    pub(super) fn note_arrival(&mut self, ticket: Ticket, thread: ThreadId, site: Site) {
        if ticket.0 == self.stays.len() {
            self.stays.push(Stay::default());
            self.owing_threads.reserve(self.stays.len());
        }
        // Leaving must not allocate. Without the room, a debt is dropped.
        _ = self.owing_sites.try_reserve(self.stays.len());
        self.arrivals += 1;
        self.stays[ticket.0] = Stay { standing: Standing::OnTime, site, number: self.arrivals };
        self.note_return(ticket, thread);
    }

    /// The thread goes on with a stay that it had stepped out of.
    pub(super) fn note_return(&mut self, Ticket(index): Ticket, thread: ThreadId) {
        let stay = &mut self.stays[index];
        if self.owing_threads.extract_if(.., |&mut owing| owing == thread).count() > 0 {
            stay.standing = Standing::Owing(Debtor::Thread);
        } else if self.owing_sites.contains(&stay.site) {
            stay.standing = Standing::Owing(Debtor::Site);
        }
    }

    /// The thread waits for a stop, or leads one.
    pub(super) fn note_safepoint(&mut self, Ticket(index): Ticket, is_entering: bool) {
        if !is_entering || self.stays[index].standing == Standing::Late {
            self.stays[index].standing = Standing::OnTime;
        }
    }

    pub(super) fn note_leaving(&mut self, Ticket(index): Ticket, thread: ThreadId) {
        self.departures += 1;
        if mem::take(&mut self.stays[index].standing) != Standing::Late {
            return;
        }
        // The oldest may have ended.
        self.owing_threads.drain(..usize::from(self.owing_threads.len() == self.stays.len()));
        self.owing_threads.push(thread);

        let Stay { site, number, .. } = self.stays[index];
        if self.late().all(|other| other.number > number) {
            let overstay = self.since_failure.as_ref().map_or(Duration::ZERO, Stopwatch::elapsed);
            self.longest_overstay = self.longest_overstay.max(overstay);
            if !self.owing_sites.contains(&site) && self.owing_sites.len() < self.owing_sites.capacity() {
                self.owing_sites.push(site);
            }
        }
    }

    pub(super) fn note_success(&mut self) {
        (self.of_threads, self.of_sites, self.of_others, self.longest_overstay) = Default::default();
        self.stays.iter_mut().for_each(|stay| stay.standing = Standing::OnTime);
        self.owing_threads.clear();
        self.owing_sites.clear();
    }

    fn late(&self) -> impl Iterator<Item = &Stay> {
        self.stays.iter().filter(|stay| stay.standing == Standing::Late)
    }

    fn is_any_late(&self) -> bool {
        self.late().next().is_some()
    }

    /// Whose debt the thread pays, in a stop that `leader` leads.
    fn debtor(&self, ticket: Ticket, leader: Ticket) -> Option<Debtor> {
        match (self.stays[ticket.0].standing, self.stays[leader.0].standing) {
            (Standing::Owing(Debtor::Site), Standing::Owing(Debtor::Thread)) => None,
            (Standing::Owing(debtor), _) => Some(debtor),
            _ => None,
        }
    }

    /// Whether an entering thread is to go in at once.
    pub(super) fn excuses(&self, ticket: Ticket, leader: Ticket) -> bool {
        self.debtor(ticket, leader).is_none() && self.is_any_late()
    }

    /// Whether the thread waits only to see who is late, while a `leader` that owes a wait takes the long one.
    fn defers(&self, ticket: Ticket, leader: Ticket) -> bool {
        self.debtor(leader, leader).is_some() && self.debtor(ticket, leader).is_none()
    }

    /// How long an entering thread waits for the stop that `leader`, which may be itself, leads.
    pub(super) fn wait(&self, ticket: Ticket, leader: Ticket) -> Duration {
        match self.debtor(ticket, leader) {
            Some(Debtor::Thread) => self.of_threads.wait(),
            Some(Debtor::Site) => self.of_sites.wait().min(LONGEST_WAIT.max(self.longest_overstay.saturating_mul(2))),
            None if self.excuses(ticket, leader) => Duration::ZERO,
            None if self.defers(ticket, leader) => FIRST_WAIT,
            None => self.of_others.wait().min(LONGEST_WAIT),
        }
    }

    pub(super) fn pays_for_site(&self, Ticket(index): Ticket) -> bool {
        self.stays[index].standing == Standing::Owing(Debtor::Site)
    }

    /// What an entering `leader` sees of those that are `running`, if its wait may be [drawn out](super::turn).
    pub(super) fn progress(&self, leader: Ticket, running: impl Iterator<Item = Ticket>) -> Option<Progress> {
        let is_older = |Ticket(index): &Ticket| self.stays[*index].number < self.stays[leader.0].number;
        let older = || running.filter(is_older).count().try_into().unwrap_or(u32::MAX);
        self.pays_for_site(leader).then(|| Progress { older: older(), ended: self.departures })
    }

    /// An entering thread has waited in vain for this long, and for the threads that are `running`. Returns whether
    /// that makes them late.
    pub(super) fn note_failure(
        &mut self,
        (ticket, leader): (Ticket, Ticket),
        wait: Duration,
        running: impl Iterator<Item = Ticket>,
    ) -> bool {
        let has_waited = !wait.is_zero() && !self.excuses(ticket, leader);
        if has_waited {
            self.since_failure = Some(Stopwatch::start());
            match self.debtor(ticket, leader) {
                Some(Debtor::Thread) => self.of_threads.note_failure(wait),
                Some(Debtor::Site) => {
                    self.of_sites.note_failure(wait);
                    self.owing_sites.clear();
                }
                None if self.defers(ticket, leader) => {}
                None => self.of_others.note_failure(wait),
            }
        }
        self.stays[ticket.0].standing = Standing::OnTime;
        let marks = has_waited && !self.is_any_late();
        for Ticket(index) in running.filter(|&other| marks && other != ticket && other != leader) {
            self.stays[index].standing = Standing::Late;
        }
        marks
    }
}
