//! Reference processing: deciding about the weak cells that a pass discovered, once it has run out of other work.
//!
//! 1. Ephemerons whose keys are reached keep their values, until that reaches nothing new.
//! 2. Toggle roots that are strong keep their targets. In a major collection, bridged objects are
//!    [reported](super::components) and revived.
//! 3. Weak cells of what is still unreached are cleared.
//! 4. Unreached objects with finalizers are queued and revived.
//! 5. The ephemerons that are left are cleared.
//!
//! Whatever revives an object goes back to step 1. A cell that is cleared leaves its table, and this
//! collection frees its entry if the entry is of a generation that it covers.
//!
//! # In slices
//!
//! ```text
//!             decide, with finalizers                 decide, with none
//! Finalizing <----------------------- Tracing ----------------------------> Clearing
//! steps 3, 4 -----------------------> steps 1, 2 <------------------------- steps 3, 5
//! ```
//!
//! A marking in slices does each [`Stage`] a few cells at a time, while the program runs in between. Only
//! [deciding](References::decide) is a single moment. It comes in a pause that has left no object young,
//! with no work left and every ephemeron [awaiting] its key, so the marks are then all that is reachable.
//!
//! **No pointer dangles,** whatever the program reads meanwhile. The marking stays under way, so minor
//! collections shade any object that the program gets hold of, and it ends only once each discovered cell
//! has been kept or cleared. Nothing is swept before that.
//!
//! **The order holds,** because the marks stay as they were at the decision. The marker does not run until
//! the stage is over, and `Finalizing` revives only after it has judged every cell. The program can come to an
//! unmarked object only through a discovered cell, so weak pointers and tables ask the [`Verdict`] before they
//! hand one out. The ids of the finalizers are held back until `Clearing`, when all that they revive is marked.
//! A marking that is [abandoned](References::abandon) first finishes its stage.
//!
//! `queue_all` is the one way past this, as it hands out registered objects dead or not. What they lead to may
//! then be marked during a stage, so a cell that the program has seen as cleared is *condemned* to be.

mod awaiting;
mod judge;
mod on_demand;
mod verdict;

pub(super) use awaiting::Awaiting;
pub(crate) use on_demand::enable_weak_cells;
pub(super) use on_demand::processing;
pub(crate) use verdict::Verdict;

use super::{
    Workers, components,
    findings::Discovered,
    workers::{Hire, Team, Worker},
};
use crate::{
    mutator::World,
    object::{DiscoveredList, Object, Role, WeakRef, WeakTable},
};
use std::{iter, mem};

/// A worker of a pass that decides what lives.
pub(super) trait Reachability: Worker + Hire {
    /// Whether the pass sees the whole heap.
    const IS_MAJOR: bool;

    fn discovered(&mut self) -> &mut Discovered;

    /// Where `object` is now, if the pass has reached it or does not cover it.
    fn reached(object: Object) -> Option<Object>;

    /// Visits the targets of `cell`, as the leader.
    fn keep(&mut self, cell: WeakRef<'_>);

    /// Takes an entry that the leader has just removed from `table`.
    fn discard(&mut self, _entry: Object, _table: &mut WeakTable) {}
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Tracing,
    Finalizing,
    Clearing,
}

/// The cells that one pass has yet to keep or clear.
///
/// Its methods open weak tables. They take the pass's leader, which exists only while the world is stopped, and
/// is lent only while no other worker runs.
#[derive(Default)]
pub(super) struct References {
    stage: Stage,
    keeps_finalizable: bool,
    has_reported_bridges: bool,
    /// Whether the program runs while what finalizers revive is being marked.
    is_withholding: bool,
    /// Ephemerons whose keys are not reached. Most just die, so a key is flagged only if the pass goes on.
    unflagged: DiscoveredList,
    awaiting: Awaiting,
    /// Ephemerons whose keys were revived while it was withholding. They stay listed, and so hidden.
    withheld: DiscoveredList,
    /// What was `awaiting` when `Clearing` began.
    unreached: awaiting::Cells,
    weak: DiscoveredList,
    toggles: DiscoveredList,
    bridged: DiscoveredList,
    finalizers: DiscoveredList,
    /// Finalizers that have been judged, and whose keys are yet to be revived.
    fired: DiscoveredList,
    /// The tables whose queues have ids that are held back.
    queues: Vec<Object>,
}

fn drain<'a, const CHAINS: usize>(mut list: DiscoveredList<CHAINS>) -> impl Iterator<Item = WeakRef<'a>> {
    iter::from_fn(move || list.pop())
}

fn is_key_reached<W: Reachability>(cell: WeakRef<'_>) -> bool {
    cell.key().and_then(W::reached).is_some()
}

impl References {
    /// Does all that is left, of the team's work too.
    pub(super) fn finish<W: Reachability>(&mut self, world: &World<'_>, workers: &mut Workers, team: &mut Team<W>) {
        loop {
            self.judge(&mut team.leader, usize::MAX);
            self.reach_fixpoint(world, workers, team, true);
            if !self.decide(world, &mut team.leader) {
                return;
            }
        }
    }

    /// Whether it is carrying out a decision. Until that is done, the pass must not trace.
    pub(super) fn is_judging(&self) -> bool {
        self.stage != Stage::Tracing
    }

    /// Whether only a decision is left, once the pass has no work.
    pub(super) fn is_drained(&self, discovered: &Discovered) -> bool {
        !self.is_judging() && self.unflagged.is_empty() && discovered.is_empty()
    }

    /// Looks at about `fuel` cells. Unless it [is judging](Self::is_judging), the leader has no work.
    pub(super) fn step<W: Reachability>(&mut self, leader: &mut W, fuel: usize) {
        if self.is_judging() {
            return self.judge(leader, fuel);
        }
        if mem::take(&mut leader.discovered().has_lost_awaited) {
            self.awaiting.take_all_reached::<W>(&mut self.unflagged);
        }
        for _ in 0..fuel {
            // The program runs before the decision, so every key is flagged: then no ephemeron needs another look.
            if let Some(cell) = self.unflagged.pop() {
                self.flag_key(leader, cell);
            } else if let Some(key) = leader.discovered().awaited.pop() {
                self.wake(leader, key);
            } else if let Some(cell) = leader.discovered().cells.pop() {
                self.sort(leader, cell);
            } else {
                return;
            }
        }
    }

    /// Like [`References::decide`], for a marking in slices that [is drained](Self::is_drained).
    pub(super) fn decide_in_slices<W: Reachability>(
        &mut self,
        world: &World<'_>,
        workers: &mut Workers,
        team: &mut Team<W>,
    ) -> bool {
        // This finds work only among the ephemerons that there was no memory to file.
        self.reach_fixpoint(world, workers, team, false);
        let has_work = self.decide(world, &mut team.leader);
        self.is_withholding |= self.stage == Stage::Finalizing;
        has_work
    }

    /// Takes the next step of the order, at a fixpoint. Returns false if there is none.
    fn decide<W: Reachability>(&mut self, world: &World<'_>, leader: &mut W) -> bool {
        if self.keep_strong_toggles(leader) {
            return true;
        }
        let has_reported = mem::replace(&mut self.has_reported_bridges, true);
        if !self.bridged.is_empty() {
            if !has_reported {
                self.flag_keys(leader);
                components::report(world, &self.bridged, &self.awaiting);
            }
            drain(mem::take(&mut self.bridged)).for_each(|cell| leader.keep(cell));
            return true;
        }
        self.weak.append(&mut self.toggles);
        if !self.finalizers.is_empty() {
            self.stage = Stage::Finalizing;
            return true;
        }
        self.release_queues(leader);
        self.is_withholding = false;
        if [&self.weak, &self.unflagged, &self.withheld].iter().all(|list| list.is_empty()) && self.awaiting.is_empty()
        {
            return false;
        }
        (self.stage, self.unreached) = (Stage::Clearing, mem::take(&mut self.awaiting).into_cells());
        true
    }

    /// What the program may see until the next pause.
    pub(super) fn verdict(&self) -> Verdict {
        match self.stage {
            Stage::Tracing if self.is_withholding => Verdict::Reviving,
            Stage::Tracing => Verdict::Open,
            Stage::Finalizing => Verdict::Finalizing,
            Stage::Clearing => Verdict::Clearing,
        }
    }

    /// Carries out what has been decided, as the program may have seen a part of it, and forgets the rest.
    pub(super) fn abandon<W: Reachability>(&mut self, leader: &mut W) {
        self.judge(leader, usize::MAX);
        self.release_queues(leader);
        let Self { unflagged, awaiting, withheld, weak, toggles, bridged, finalizers, .. } = mem::take(self);
        awaiting.clear();
        [unflagged, withheld, weak, toggles, bridged, finalizers].iter_mut().for_each(DiscoveredList::clear);
    }

    /// `has_visited` says that objects were visited since the last drain.
    fn reach_fixpoint<W: Reachability>(
        &mut self,
        world: &World<'_>,
        workers: &mut Workers,
        team: &mut Team<W>,
        mut has_visited: bool,
    ) {
        loop {
            if has_visited {
                self.flag_keys(&mut team.leader);
                workers.drain(world, team);
            }
            has_visited = false;
            for index in 0..team.len() {
                let (discovered, leader) = (mem::take(team.member(index).discovered()), &mut team.leader);
                has_visited |= discovered.has_lost_awaited || !discovered.awaited.is_empty();
                discovered.awaited.into_iter().for_each(|key| self.wake(leader, key));
                if discovered.has_lost_awaited {
                    self.awaiting.take_all_reached::<W>(&mut self.unflagged);
                }
                drain(discovered.cells).for_each(|cell| has_visited |= self.sort(leader, cell));
            }
            if !has_visited && !self.keep_reached_unfiled(world, workers, team) {
                return;
            }
            has_visited = true;
        }
    }

    /// Files a new cell, and says whether that may have reached anything.
    #[inline]
    fn sort<W: Reachability>(&mut self, leader: &mut W, cell: WeakRef<'_>) -> bool {
        let list = match cell.role {
            // While marking went on in slices, the program has cleared it.
            _ if cell.key().is_none() => return false,
            Role::Bridge if W::IS_MAJOR => Some(&mut self.bridged),
            Role::Bridge => None,
            // Most keys that a marking found unmarked are marked by now, and need no third look.
            Role::Weak | Role::Toggle | Role::Finalizer if W::IS_MAJOR && is_key_reached::<W>(cell) => {
                leader.keep(cell);
                return false;
            }
            Role::Weak => Some(&mut self.weak),
            Role::Toggle => Some(&mut self.toggles),
            Role::Finalizer => (!self.keeps_finalizable && !cell.is_strong()).then_some(&mut self.finalizers),
            Role::Ephemeron => (!is_key_reached::<W>(cell)).then_some(&mut self.unflagged),
        };
        list.map(|list| list.push(cell)).ok_or_else(|| leader.keep(cell)).is_err()
    }

    /// Returns whether there were any. Their owners are asked just before the pause that decides, and no sooner.
    fn keep_strong_toggles<W: Reachability>(&mut self, leader: &mut W) -> bool {
        let mut has_visited = false;
        for cell in drain(mem::take(&mut self.toggles)) {
            has_visited |= cell.is_strong();
            if cell.is_strong() { leader.keep(cell) } else { self.toggles.push(cell) }
        }
        has_visited
    }

    fn flag_keys<W: Reachability>(&mut self, leader: &mut W) {
        // Keeping a value can reach a key, so each is flagged, or kept, before the next is looked at.
        while let Some(cell) = self.unflagged.pop() {
            self.flag_key(leader, cell);
        }
    }

    fn flag_key<W: Reachability>(&mut self, leader: &mut W, cell: WeakRef<'_>) {
        match cell.key().filter(|&key| W::reached(key).is_none()) {
            Some(key) => self.awaiting.insert(key, cell),
            None => self.keep_ephemeron(leader, cell),
        }
    }

    fn wake<W: Reachability>(&mut self, leader: &mut W, key: Object) {
        drain(self.awaiting.take_reached::<W>(key)).for_each(|cell| self.keep_ephemeron(leader, cell));
    }

    fn keep_ephemeron<W: Reachability>(&mut self, leader: &mut W, cell: WeakRef<'_>) {
        leader.keep(cell);
        if self.is_withholding {
            self.withheld.push(cell);
        }
    }

    /// Returns whether there were any. Following each at once, and turning the list over in each
    /// round, takes a chain in one or two rounds if it was found in order.
    fn keep_reached_unfiled<W: Reachability>(
        &mut self,
        world: &World<'_>,
        workers: &mut Workers,
        team: &mut Team<W>,
    ) -> bool {
        let mut has_visited = false;
        for cell in drain(mem::take(&mut self.awaiting.unfiled)) {
            if is_key_reached::<W>(cell) {
                has_visited = true;
                self.keep_ephemeron(&mut team.leader, cell);
                workers.drain(world, team);
            } else {
                self.awaiting.unfiled.push(cell);
            }
        }
        has_visited
    }
}
