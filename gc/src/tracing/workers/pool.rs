//! The worker threads, which all heaps share. They start when they are wanted, and end when they
//! have had no work for a while. A forked child starts its own.

use crate::{
    config::tunables::{WORKER_IDLE_TIME, WORKER_STACK_BYTES},
    mutator::{World, safepoint::Task},
    platform::{
        abort::NoUnwind,
        fallible::TryPush,
        per_process::PerProcess,
        sync::{Condvar, Mutex, MutexGuard},
        threads,
    },
};
use std::mem;

#[derive(Default)]
struct Pool {
    state: Mutex<State>,
    job_posted: Condvar,
    worker_left: Condvar,
}

#[derive(Default)]
struct State {
    threads: usize,
    jobs: Vec<Job>,
    last_id: u64,
}

/// A call for workers, which borrows from the stack of the thread that made it.
struct Job {
    id: u64,
    /// `None` once the job is closed.
    work: Option<&'static (dyn Fn() + Sync)>,
    /// How many more of the pool's threads it wants.
    wanted: usize,
    running: usize,
}

impl State {
    fn job(&mut self, id: u64) -> Option<&mut Job> {
        self.jobs.iter_mut().find(|job| job.id == id)
    }
}

/// Makes the pool, so that no pause has to.
pub(super) fn prepare() {
    Pool::get();
}

/// Runs `lead` here, while up to `wanted` other threads each run `work`. Perhaps none does, and
/// `lead` is told if none can. Threads that the collection has stopped come first, as their cores are idle.
pub(super) fn with_workers(world: &World<'_>, wanted: usize, work: &(dyn Fn() + Sync), lead: impl FnOnce(bool)) {
    let pool = Pool::get();
    // SAFETY: `close` takes the reference back and waits for its users, and nothing unwinds before it.
    let work = unsafe { mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(work) };
    NoUnwind::during(|| {
        let Some(id) = pool.open(work) else { return lead(false) };
        let run = |id| drop(Pool::get().work_on(Pool::get().state.lock(), id));
        let recruited = world.recruit(Task { run, argument: id }, wanted);
        lead(pool.call_threads(id, wanted - recruited) || recruited > 0);
        pool.close(id);
    });
}

impl Pool {
    fn get() -> &'static Self {
        static POOL: PerProcess<Pool> = PerProcess::new();
        POOL.get_or_init(Self::default)
    }

    fn open(&self, work: &'static (dyn Fn() + Sync)) -> Option<u64> {
        let mut state = self.state.lock();
        state.last_id += 1;
        let id = state.last_id;
        state.jobs.try_push(Job { id, work: Some(work), wanted: 0, running: 0 }).ok().map(|()| id)
    }

    /// Returns whether any thread will come.
    fn call_threads(&self, id: u64, wanted: usize) -> bool {
        let mut state = self.state.lock();
        // A thread that fails to start only leaves more to the others.
        while state.threads < wanted && threads::start(WORKER_STACK_BYTES, serve) {
            state.threads += 1;
        }
        state.job(id).expect("the job is open").wanted = wanted;
        let coming = wanted.min(state.threads);
        drop(state);
        (0..coming).for_each(|_| self.job_posted.notify_one());
        coming > 0
    }

    fn work_on<'a>(&'a self, mut state: MutexGuard<'a, State>, id: u64) -> MutexGuard<'a, State> {
        let Some(Job { work: Some(work), running, .. }) = state.job(id) else { return state };
        *running += 1;
        let work = *work;
        drop(state);
        NoUnwind::during(work);
        let mut state = self.state.lock();
        state.job(id).expect("a job stays until its workers have left").running -= 1;
        self.worker_left.notify_all();
        state
    }

    fn close(&self, id: u64) {
        let mut state = self.state.lock();
        let job = state.job(id).expect("the job is open");
        (job.work, job.wanted) = (None, 0);
        let mut state = self.worker_left.wait_while(state, |state| state.job(id).is_some_and(|job| job.running > 0));
        state.jobs.retain(|job| job.id != id);
    }
}

fn serve() {
    let pool = Pool::get();
    let mut state = pool.state.lock();
    loop {
        state = pool
            .job_posted
            .wait_while_for(state, WORKER_IDLE_TIME, |state| state.jobs.iter().all(|job| job.wanted == 0));
        let Some(job) = state.jobs.iter_mut().find(|job| job.wanted > 0) else { break };
        job.wanted -= 1;
        let id = job.id;
        state = pool.work_on(state, id);
    }
    state.threads -= 1;
}
