//! Running a pass over the heap on several threads.
//!
//! Every pass starts on the collecting thread alone, in a loop compiled without atomics. Only when
//! it has run for a while, and has work that can be divided, does it call for more workers. So small
//! collections and long lists never pay for parallelism. If there is no memory or no thread for
//! that, the leader goes on alone.

mod pool;
mod stealing;
mod team;
mod termination;

pub(super) use team::{Hire, Team, Worker};

use crate::{
    config::{
        Config,
        tunables::{BATCH_BLOCKS, MAX_DEFAULT_WORKERS, SERIAL_BLOCKS, SERIAL_OBJECTS},
    },
    mutator::World,
    platform::{clock::Stopwatch, sync::SpinLock, threads},
};
use std::{
    array,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};
use stealing::Stealing;
use termination::Termination;

/// How one heap's passes use threads.
pub(crate) struct Workers {
    /// With the leader. Unless it is an option, it is found out when it first matters.
    count: Option<usize>,
    /// Shares even the least work, so that tests reach the parallel path.
    is_forced: bool,
    /// The objects that a pass scans before it calls for more workers.
    pub(crate) serial_objects: usize,
    /// The time in this pause during which work was shared, or `None` if no other worker has joined.
    parallel_time: Option<Duration>,
    /// How many objects each worker has ever scanned.
    scanned: Vec<u64>,
    /// A pass takes it for as long as it shares work.
    termination: Option<Termination>,
}

impl Workers {
    pub(crate) fn new(config: &Config) -> Self {
        if config.workers.is_none() {
            threads::read_cpu_quota();
        }
        let (count, is_forced) = (config.workers, config.force_parallel);
        pool::prepare();
        let termination = Some(Termination::new());
        Self { count, is_forced, serial_objects: SERIAL_OBJECTS, parallel_time: None, scanned: vec![0], termination }
    }

    fn count(&mut self) -> usize {
        let least = if self.is_forced { 2 } else { 1 };
        *self.count.get_or_insert_with(|| threads::cores().clamp(least, MAX_DEFAULT_WORKERS))
    }

    /// How many objects each worker has ever scanned. The first is the leader.
    pub(crate) fn scanned(&mut self) -> Vec<u64> {
        (0..self.count()).map(|index| self.scanned.get(index).copied().unwrap_or(0)).collect()
    }

    /// For the end of a pause.
    pub(crate) fn take_parallel_time(&mut self) -> Option<Duration> {
        self.parallel_time.take()
    }

    /// Gives each of `count` items to one worker. Each item is about a block's worth of work.
    pub(crate) fn share<I>(
        &mut self,
        world: &World<'_>,
        items: impl Iterator<Item = I> + Send,
        count: usize,
        task: impl Fn(I) + Sync,
    ) {
        self.for_each(world, &mut Team::new(()), items, count, |(), item| task(item));
    }

    /// Like [`Workers::share`], for workers with a state.
    pub(super) fn for_each<W: Hire, I>(
        &mut self,
        world: &World<'_>,
        team: &mut Team<W>,
        items: impl Iterator<Item = I> + Send,
        count: usize,
        task: impl Fn(&mut W, I) + Sync,
    ) {
        if count <= if self.is_forced { 1 } else { SERIAL_BLOCKS } || !self.hire(team) {
            return items.for_each(|item| task(&mut team.leader, item));
        }
        let (items, batch_len) = (SpinLock::new(items.fuse()), if self.is_forced { 1 } else { BATCH_BLOCKS });
        let next_batch = || {
            let mut items = items.lock();
            let batch: [_; BATCH_BLOCKS] = array::from_fn(|index| (index < batch_len).then(|| items.next()).flatten());
            batch[0].is_some().then_some(batch)
        };
        let is_open = AtomicBool::new(true);
        let take_part = |_, worker: &mut W| {
            std::iter::from_fn(next_batch).flatten().flatten().for_each(|item| task(worker, item));
            is_open.store(false, Relaxed);
        };
        self.run_together(world, team, || is_open.load(Relaxed), take_part);
    }

    /// Scans the leader's work, and all that it leads to.
    pub(super) fn drain<W: Worker>(&mut self, world: &World<'_>, team: &mut Team<W>) {
        loop {
            self.drain_lists(world, team);
            let Some(block) = team.iter_mut().find_map(W::take_overflowed) else { break };
            // SAFETY: the world is stopped, the other workers have left, and every list is empty.
            unsafe { team.leader.rescan(block) };
        }
        self.count_scanned(team);
    }

    /// Does about `fuel` objects' worth of the leader's work, on this thread. Returns false if there was none.
    pub(super) fn step<W: Worker>(&mut self, _: &World<'_>, team: &mut Team<W>, fuel: usize) -> bool {
        // SAFETY: the world is stopped, no other worker is running, and a block is rescanned only with empty lists.
        unsafe {
            if !team.leader.work().is_empty() {
                team.leader.run::<false>(fuel);
            } else if let Some(block) = team.leader.take_overflowed() {
                team.leader.rescan(block);
            } else {
                return false;
            }
        }
        self.count_scanned(team);
        true
    }

    fn drain_lists<W: Worker>(&mut self, world: &World<'_>, team: &mut Team<W>) {
        let mut is_alone = self.count == Some(1);
        while !team.leader.work().is_empty() {
            if is_alone || !self.is_forced {
                // SAFETY: the world is stopped, and no other worker is running.
                unsafe { team.leader.run::<false>(if is_alone { usize::MAX } else { self.serial_objects }) };
            }
            if !team.leader.work().is_empty() && (self.is_forced || team.leader.work().is_divisible()) {
                is_alone |= !(self.hire(team) && self.steal_together(world, team));
            }
        }
    }

    /// Returns false if there is no memory for that.
    fn steal_together<W: Worker>(&mut self, world: &World<'_>, team: &mut Team<W>) -> bool {
        let mut termination = self.termination.take().expect("passes do not nest");
        let result = Stealing::new(team.len(), &mut termination, self.is_forced).map(|stealing| {
            // SAFETY: the world is stopped, and `run_together` starts each worker once, after it has joined.
            let take_part = |index, worker: &mut W| unsafe { stealing.take_part(index, worker) };
            self.run_together(world, team, || stealing.join(), take_part);
        });
        self.termination = Some(termination);
        result.is_ok()
    }

    /// Returns whether the leader has company.
    fn hire<W: Hire>(&mut self, team: &mut Team<W>) -> bool {
        let count = self.count();
        self.scanned.try_reserve_exact(count - self.scanned.len()).is_ok() && {
            self.scanned.resize(count, 0);
            team.grow_to(count)
        }
    }

    /// Runs `take_part` here for the leader, and on other threads for each worker that `join` lets in.
    fn run_together<W: Hire>(
        &mut self,
        world: &World<'_>,
        team: &mut Team<W>,
        join: impl Fn() -> bool + Sync,
        take_part: impl Fn(usize, &mut W) + Sync,
    ) {
        let (stopwatch, has_joined, wanted) = (Stopwatch::start(), AtomicBool::new(false), team.others.len());
        let others = SpinLock::new((1..).zip(&mut team.others));
        let work = || {
            let other = others.lock().next();
            if let Some((index, worker)) = other.filter(|_| join()) {
                has_joined.store(true, Relaxed);
                take_part(index, worker);
            }
        };
        pool::with_workers(world, wanted, &work, |can_be_joined| {
            // Or the little work of a test would be done before any thread woke.
            while self.is_forced && self.parallel_time.is_none() && can_be_joined && !has_joined.load(Relaxed) {
                thread::yield_now();
            }
            take_part(0, &mut team.leader);
        });
        if has_joined.into_inner() {
            *self.parallel_time.get_or_insert_default() += stopwatch.elapsed();
        }
    }

    fn count_scanned<W: Worker>(&mut self, team: &mut Team<W>) {
        for (total, worker) in self.scanned.iter_mut().zip(team.iter_mut()) {
            *total += worker.take_scanned() as u64;
        }
    }
}
