//! The safepoint handshake that stops the threads of a shared heap.
//!
//! Each thread has a place, which is in one of these states:
//!
//! ```text
//!         arrive            poll, or stop while another leads
//! Vacant <======> Running ------------------------------------> Waiting
//!         leave    |   ^  <------------------------------------    ^
//!                  |   |           the leader resumes              |
//!         step_out v   | step_in                                   |
//!                 Outside ------------ step_in during a stop ------'
//! ```
//!
//! A thread that arrives during a stop waits too. The world is stopped once the leader's is the only
//! running place. Resuming makes every waiting place run *before* its thread has woken, so each
//! thread gets as far as its next safepoint between any two stops.
//!
//! Until the world has stopped, a thread that has been refused the lead more often may take it over.
//! Otherwise one that wakes slowly, as when threads outnumber cores, could be refused for ever.
//!
//! # Entering
//!
//! A running thread may be waiting for one that is entering. So a thread that arrives, steps in, or leads at its entry
//! has limited [`patience`]. When that runs out it gives up the lead, if it has it, and runs. Nothing starts to run
//! once the leader's is the only running place, so no thread gets into a pause.

mod patience;
mod turn;

use crate::platform::{
    clock::Stopwatch,
    sync::{AtomicBool, Condvar, Mutex, MutexGuard, spin_briefly},
};
use patience::Patience;
pub(crate) use patience::Site;
use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    thread::{self, Thread},
    time::Duration,
};
use turn::{Progress, Turn};

/// Work that a waiting thread can do for the leader.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub(crate) run: fn(u64),
    pub(crate) argument: u64,
}

/// `C` is what each thread has to itself. Only arriving allocates.
pub(crate) struct Handshake<C> {
    state: Mutex<State<C>>,
    /// Whether there is a leader, for safepoints to poll.
    is_stopping: AtomicBool,
    /// Whether every other thread has stopped. Only a hint, for the leader to spin on.
    looks_stopped: AtomicBool,
    /// The leader waits here.
    thread_stopped: Condvar,
    /// The others wait here.
    resumed_or_task: Condvar,
}

struct State<C> {
    places: Vec<Place>,
    /// One for each place.
    contexts: Arc<[C]>,
    leader: Option<StopRequest>,
    /// Runs from when the threads were first told to stop, whoever leads by now.
    since_stopping: Stopwatch,
    /// A task, and how many more threads it wants.
    offer: Option<(Task, usize)>,
    patience: Patience,
}

/// A thread's wish to stop the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct StopRequest {
    pub(crate) ticket: Ticket,
    /// How often the same wish has had to give way.
    pub(crate) refusals: usize,
    /// Whether the thread is [entering](self#entering).
    pub(crate) is_entering: bool,
}

/// Why a thread is running again without having stopped the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// Another thread led.
    Overtaken,
    /// It is entering, and has waited long enough.
    GaveUp,
}

/// What the leader has once the others have stopped.
pub(crate) struct Stop<C> {
    pub(crate) contexts: Arc<[C]>,
    /// How many threads are inside.
    pub(crate) threads: usize,
    /// How long they took to stop.
    pub(crate) wait: Duration,
}

struct Place {
    status: Status,
    thread: Thread,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Vacant,
    Running,
    Waiting,
    Outside,
}

/// Names a place, by its index.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Ticket(pub(crate) usize);

/// Called once with each thread that a stop has waited this long for.
pub(crate) type Watchdog<'a> = Option<(Duration, &'a dyn Fn(&Thread))>;

impl<C: Clone> Handshake<C> {
    pub(crate) fn new() -> Self {
        let (places, contexts) = Default::default();
        Self {
            state: Mutex::new(State {
                places,
                contexts,
                leader: None,
                since_stopping: Stopwatch::start(),
                offer: None,
                patience: Patience::default(),
            }),
            is_stopping: AtomicBool::new(false),
            looks_stopped: AtomicBool::new(false),
            thread_stopped: Condvar::new(),
            resumed_or_task: Condvar::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn is_stopping(&self) -> bool {
        self.is_stopping.load(Relaxed)
    }

    /// Gives this thread a place, and returns once it may run.
    pub(crate) fn arrive(&self, site: Site, new_context: impl FnOnce() -> C) -> (Ticket, C) {
        let mut state = self.state.lock();
        let index = state.places.iter().position(|place| place.status == Status::Vacant).unwrap_or_else(|| {
            state.contexts = state.contexts.iter().cloned().chain([new_context()]).collect();
            state.places.push(Place { status: Status::Vacant, thread: thread::current() });
            state.places.len() - 1
        });
        let thread = thread::current();
        state.patience.note_arrival(Ticket(index), thread.id(), site);
        state.places[index].thread = thread;
        let context = state.contexts[index].clone();
        self.wait_out_stop(state, Ticket(index), true);
        (Ticket(index), context)
    }

    pub(crate) fn leave(&self, ticket: Ticket) {
        self.depart(ticket, Status::Vacant);
    }

    /// Keeps the place, but lets the world stop without this thread.
    pub(crate) fn step_out(&self, ticket: Ticket) {
        self.depart(ticket, Status::Outside);
    }

    fn depart(&self, ticket: Ticket, status: Status) {
        let state = &mut *self.state.lock();
        state.patience.note_leaving(ticket, state.places[ticket.0].thread.id());
        self.set_status(state, ticket, status);
    }

    /// Returns once this thread may run again.
    pub(crate) fn step_in(&self, ticket: Ticket) {
        let mut state = self.state.lock();
        let thread = state.places[ticket.0].thread.id();
        state.patience.note_return(ticket, thread);
        self.wait_out_stop(state, ticket, true);
    }

    /// A running thread's safepoint. Returns `None` if there was no stop to wait for.
    pub(crate) fn poll(&self, ticket: Ticket, is_entering: bool) -> Option<Refusal> {
        self.wait_out_stop(self.state.lock(), ticket, is_entering)
    }

    /// Whether a running thread that is entering would give up on any stop at once.
    pub(crate) fn is_out_of_patience(&self, ticket: Ticket) -> bool {
        let state = self.state.lock();
        let leader = state.leader.map_or(ticket, |leader| leader.ticket);
        state.count(Status::Running) > 1 && state.patience.wait(ticket, leader).is_zero()
    }

    /// Stops every other thread. If another thread leads instead, it waits for that one.
    pub(crate) fn stop(&self, request: StopRequest, watchdog: Watchdog<'_>) -> Result<Stop<C>, Refusal> {
        let (mut state, ticket) = (self.state.lock(), request.ticket);
        let give_way = |state| self.wait_out_stop(state, ticket, request.is_entering).unwrap_or(Refusal::Overtaken);
        if state.leader.is_some_and(|leader| leader.refusals >= request.refusals) {
            return Err(give_way(state));
        }
        state.patience.note_safepoint(ticket, request.is_entering);
        // A leader that is replaced has not begun its pause, since this thread is running.
        match state.leader.replace(request) {
            Some(_) => self.wake_all(),
            None => state.since_stopping = Stopwatch::start(),
        }
        self.is_stopping.store(true, Relaxed);
        self.looks_stopped.store(state.count(Status::Running) == 1, Relaxed);
        drop(state);
        spin_briefly(|| self.looks_stopped.load(Relaxed));

        let mut state = self.state.lock();
        let must_wait = |state: &mut State<C>| state.leader == Some(request) && state.count(Status::Running) > 1;
        if request.is_entering {
            let mut turn = Turn::first(state.patience.wait(ticket, ticket), state.progress(ticket));
            let goes_on = |state: &mut State<C>| must_wait(state) && !state.patience.excuses(ticket, ticket);
            loop {
                state = self.thread_stopped.wait_while_for(state, turn.time, goes_on);
                let Some(next) = turn.next(state.progress(ticket)).filter(|_| goes_on(&mut state)) else { break };
                turn = next;
            }
            if must_wait(&mut state) {
                self.give_up(&mut state, (ticket, ticket), turn.in_vain);
                self.end_stop(state);
                return Err(Refusal::GaveUp);
            }
        } else if let Some((patience, warn)) = watchdog {
            state = self.thread_stopped.wait_while_for(state, patience, must_wait);
            for index in (0..state.places.len()).filter(|&index| Ticket(index) != ticket) {
                if state.leader == Some(request) && state.places[index].status == Status::Running {
                    let late = state.places[index].thread.clone();
                    drop(state);
                    warn(&late);
                    state = self.state.lock();
                }
            }
        }
        let mut state = self.thread_stopped.wait_while(state, must_wait);
        if state.leader != Some(request) {
            return Err(give_way(state));
        }
        state.patience.note_success();
        let (contexts, wait) = (Arc::clone(&state.contexts), state.since_stopping.elapsed());
        Ok(Stop { contexts, threads: 1 + state.count(Status::Waiting), wait })
    }

    /// For the leader: offers `task` to at most `wanted` waiting threads, and returns to how many.
    pub(crate) fn offer(&self, task: Task, wanted: usize) -> usize {
        let mut state = self.state.lock();
        let count = wanted.min(state.count(Status::Waiting));
        state.offer = (count > 0).then_some((task, count));
        self.resumed_or_task.notify_all();
        count
    }

    /// For the leader: ends the stop.
    pub(crate) fn resume(&self) {
        self.end_stop(self.state.lock());
    }

    fn end_stop(&self, mut state: MutexGuard<'_, State<C>>) {
        (state.leader, state.offer) = (None, None);
        let waiting = state.places.iter_mut().filter(|place| place.status == Status::Waiting);
        waiting.for_each(|place| place.status = Status::Running);
        self.is_stopping.store(false, Relaxed);
        drop(state);
        self.resumed_or_task.notify_all();
    }

    /// All the contexts, and whether some thread is still running in one.
    pub(crate) fn contexts(&self) -> (Arc<[C]>, bool) {
        let state = self.state.lock();
        (Arc::clone(&state.contexts), state.count(Status::Running) > 0)
    }

    fn set_status(&self, state: &mut State<C>, Ticket(index): Ticket, status: Status) {
        state.places[index].status = status;
        if state.leader.is_some() && state.count(Status::Running) == 1 {
            self.looks_stopped.store(true, Relaxed);
            self.thread_stopped.notify_one();
        }
    }

    /// Returns once this thread may run, with `None` if there was no stop.
    fn wait_out_stop<'a>(
        &'a self,
        mut state: MutexGuard<'a, State<C>>,
        ticket: Ticket,
        is_entering: bool,
    ) -> Option<Refusal> {
        let Some(leader) = state.leader else {
            self.set_status(&mut state, ticket, Status::Running);
            return None;
        };
        state.patience.note_safepoint(ticket, is_entering);
        self.set_status(&mut state, ticket, Status::Waiting);
        let is_waiting = |state: &State<C>| state.places[ticket.0].status == Status::Waiting;
        let is_held_up = |state: &State<C>| is_waiting(state) && state.count(Status::Running) > 1;
        // A leader can be replaced meanwhile, which only makes this wait a little more or less fitting.
        let wait = state.patience.wait(ticket, leader.ticket);
        if !(is_entering && is_held_up(&state) && wait.is_zero()) {
            drop(state);
            spin_briefly(|| !self.is_stopping());
            state = self.state.lock();
        }
        if is_entering {
            let goes_on = |state: &mut State<C>| is_held_up(state) && !state.patience.excuses(ticket, leader.ticket);
            state = self.resumed_or_task.wait_while_for(state, wait, goes_on);
            // Such a leader gives up for both, if it must.
            let follows = |state: &mut State<C>| !wait.is_zero() && goes_on(state) && state.follows(ticket, leader);
            state = self.resumed_or_task.wait_while(state, follows);
            if let Some(leader) = state.leader.filter(|_| is_held_up(&state)) {
                self.give_up(&mut state, (ticket, leader.ticket), wait);
                self.set_status(&mut state, ticket, Status::Running);
                return Some(Refusal::GaveUp);
            }
        }
        loop {
            let is_idle = |state: &mut State<C>| is_waiting(state) && state.offer.is_none();
            state = self.resumed_or_task.wait_while(state, is_idle);
            let Some((task, wanted)) = state.offer.filter(|_| is_waiting(&state)) else {
                return Some(Refusal::Overtaken);
            };
            state.offer = (wanted > 1).then(|| (task, wanted - 1));
            drop(state);
            (task.run)(task.argument);
            state = self.state.lock();
        }
    }

    /// The thread with `ticket` has waited in vain for this long, for a stop that `leader` leads.
    fn give_up(&self, state: &mut State<C>, (ticket, leader): (Ticket, Ticket), wait: Duration) {
        if state.patience.note_failure((ticket, leader), wait, running(&state.places)) {
            self.wake_all();
        }
    }

    fn wake_all(&self) {
        self.thread_stopped.notify_all();
        self.resumed_or_task.notify_all();
    }
}

fn running(places: &[Place]) -> impl Iterator<Item = Ticket> {
    (0..places.len()).filter(|&index| places[index].status == Status::Running).map(Ticket)
}

impl<C> State<C> {
    fn progress(&self, leader: Ticket) -> Option<Progress> {
        self.patience.progress(leader, running(&self.places))
    }

    /// Whether an entering thread waits for as long as `leader` does, whose own wait ends.
    fn follows(&self, ticket: Ticket, leader: StopRequest) -> bool {
        let both_pay = self.patience.pays_for_site(ticket) && self.patience.pays_for_site(leader.ticket);
        self.leader == Some(leader) && leader.is_entering && both_pay
    }

    fn count(&self, status: Status) -> usize {
        self.places.iter().filter(|place| place.status == status).count()
    }
}
