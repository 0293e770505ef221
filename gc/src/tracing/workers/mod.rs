//! Running a pass over the heap on several threads.
//!
//! Every pass starts on the collecting thread alone, in a loop compiled without atomics. Only when
//! it has run for a while, and has work that can be divided, does it call for more workers. So small
//! collections and long lists never pay for parallelism. If there is no memory or no thread for
//! that, the leader goes on alone.

mod batches;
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
    platform::{clock::Stopwatch, threads},
};
use batches::Batches;
use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};
use stealing::Stealing;
use termination::Termination;

/// Without them, the code for working together is left out.
pub(super) const HAS_THREADS: bool = cfg!(feature = "workers");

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

type Lender<'l, 't> = &'l (dyn Fn(bool) -> Option<(usize, &'t mut dyn Worker)> + Sync);

/// What a thread is to the work that it shares.
#[derive(Clone, Copy)]
enum Role<'a> {
    Leader,
    Helper { has_joined: &'a AtomicBool },
}

impl Role<'_> {
    fn is_leader(self) -> bool {
        matches!(self, Self::Leader)
    }

    /// Whether the thread takes part. A helper does so only if `join` lets it in.
    fn joins_if(self, join: impl FnOnce() -> bool) -> bool {
        let Self::Helper { has_joined } = self else { return true };
        join().then(|| has_joined.store(true, Relaxed)).is_some()
    }
}

impl Workers {
    pub(crate) fn new(config: &Config) -> Self {
        let (count, is_forced) = if HAS_THREADS { (config.workers, config.force_parallel) } else { (Some(1), false) };
        if HAS_THREADS {
            if count.is_none() {
                threads::prepare_to_count();
            }
            pool::prepare();
        }
        let termination = Some(Termination::new());
        Self { count, is_forced, serial_objects: SERIAL_OBJECTS, parallel_time: None, scanned: vec![0], termination }
    }

    #[inline(never)]
    fn count(&mut self) -> usize {
        let least = if self.is_forced { 2 } else { 1 };
        if HAS_THREADS {
            *self.count.get_or_insert_with(|| threads::cores().clamp(least, MAX_DEFAULT_WORKERS))
        } else {
            1
        }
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
        mut items: impl Iterator<Item = I> + Send,
        count: usize,
        task: impl Fn(&mut W, I) + Sync,
    ) {
        let batches = Batches::new(&mut items, if self.is_forced { 1 } else { BATCH_BLOCKS });
        let take_part = |worker: &mut W| batches.for_each(&mut |item| task(worker, item));
        if !(HAS_THREADS && count > if self.is_forced { 1 } else { SERIAL_BLOCKS } && self.hire(team)) {
            return take_part(&mut team.leader);
        }
        let (wanted, lend) = (team.len() - 1, team.lender());
        self.run_together(world, wanted, &|role| {
            if let Some((_, worker)) = lend(role.is_leader()).filter(|_| role.joins_if(|| batches.is_open())) {
                take_part(worker);
            }
        });
    }

    /// Scans the leader's work, and all that it leads to.
    #[inline(never)]
    pub(super) fn drain<W: Worker + Hire>(&mut self, world: &World<'_>, team: &mut Team<W>) {
        loop {
            self.drain_lists(world, team);
            let Some(block) = team.iter_mut().find_map(W::take_overflowed) else { break };
            // SAFETY: the world is stopped, the other workers have left, and every list is empty.
            unsafe { team.leader.rescan(block) };
        }
        self.count_scanned(team);
    }

    /// Does about `fuel` objects' worth of the leader's work, on this thread. Returns false if there was none.
    #[inline(never)]
    pub(super) fn step<W: Worker + Hire>(&mut self, _: &World<'_>, team: &mut Team<W>, fuel: usize) -> bool {
        // SAFETY: the world is stopped, no other worker is running, and a block is rescanned only with empty lists.
        unsafe {
            if !team.leader.work().is_empty() {
                team.leader.run(fuel, false);
            } else if let Some(block) = team.leader.take_overflowed() {
                team.leader.rescan(block);
            } else {
                return false;
            }
        }
        self.count_scanned(team);
        true
    }

    fn drain_lists<W: Worker + Hire>(&mut self, world: &World<'_>, team: &mut Team<W>) {
        let mut is_alone = self.count == Some(1);
        while !team.leader.work().is_empty() {
            if is_alone || !self.is_forced {
                // SAFETY: the world is stopped, and no other worker is running.
                unsafe { team.leader.run(if is_alone { usize::MAX } else { self.serial_objects }, false) };
            }
            if HAS_THREADS && !team.leader.work().is_empty() && (self.is_forced || team.leader.work().is_divisible()) {
                is_alone |= !self.hire(team) || {
                    let (len, lend) = (team.len(), team.lender());
                    !self.steal_together(world, len, &|is_leader| {
                        lend(is_leader).map(|(index, worker)| (index, worker as _))
                    })
                };
            }
        }
    }

    /// Returns false if there is no memory for that. `lend` is the [lender](Team::lender) of a team of `len`.
    #[inline(never)]
    fn steal_together(&mut self, world: &World<'_>, len: usize, lend: Lender<'_, '_>) -> bool {
        let mut termination = self.termination.take().expect("passes do not nest");
        let result = Stealing::new(len, &mut termination, self.is_forced).map(|stealing| {
            self.run_together(world, len - 1, &|role| {
                if let Some((index, worker)) = lend(role.is_leader()).filter(|_| role.joins_if(|| stealing.join())) {
                    // SAFETY: the world is stopped, each worker is lent once, and any but the leader has joined.
                    unsafe { stealing.take_part(index, worker) };
                }
            });
        });
        self.termination = Some(termination);
        result.is_ok()
    }

    /// Returns whether the leader has company.
    #[inline(never)]
    fn hire<W: Hire>(&mut self, team: &mut Team<W>) -> bool {
        self.prepare_totals().is_some_and(|count| team.grow_to(count))
    }

    /// Gives each worker a total, if there is memory, and returns how many they are.
    #[inline(never)]
    fn prepare_totals(&mut self) -> Option<usize> {
        let count = self.count();
        self.scanned.try_reserve_exact(count - self.scanned.len()).ok()?;
        self.scanned.resize(count, 0);
        Some(count)
    }

    /// Runs `take_part` here, and on up to `wanted` other threads.
    #[inline(never)]
    fn run_together(&mut self, world: &World<'_>, wanted: usize, take_part: &(dyn Fn(Role<'_>) + Sync)) {
        let (stopwatch, has_joined) = (Stopwatch::start(), AtomicBool::new(false));
        pool::with_workers(world, wanted, &|| take_part(Role::Helper { has_joined: &has_joined }), |can_be_joined| {
            // Or the little work of a test would be done before any thread woke.
            while self.is_forced && self.parallel_time.is_none() && can_be_joined && !has_joined.load(Relaxed) {
                thread::yield_now();
            }
            take_part(Role::Leader);
        });
        if has_joined.into_inner() {
            *self.parallel_time.get_or_insert_default() += stopwatch.elapsed();
        }
    }

    fn count_scanned<W: Worker + Hire>(&mut self, team: &mut Team<W>) {
        for (index, total) in self.scanned.iter_mut().enumerate().take(team.len()) {
            *total += team.member(index).take_scanned() as u64;
        }
    }
}
