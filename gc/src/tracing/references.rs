//! Reference processing: deciding about the weak cells that a pass discovered, once it has run out of other work.
//!
//! 1. Ephemerons whose keys are reached keep their values, until that reaches nothing new.
//! 2. In a major collection, bridged objects are [reported](super::components) and revived.
//! 3. Weak cells of what is still unreached are cleared.
//! 4. Unreached objects with finalizers are queued and revived.
//! 5. The ephemerons that are left are cleared.
//!
//! Whatever revives an object goes back to step 1. A cell that is cleared leaves its table, and this
//! collection frees its entry if the entry is of a generation that it covers.
//!
//! # Linear time
//!
//! An ephemeron is looked at when it is found, and once more when its key is reached. For that, the
//! key gets [`Flags::AWAITED`], and the worker that reaches an object with that flag reports it.
//! If there is no memory to file it under its key, it is looked at in every round instead.

use super::{
    Workers, components,
    findings::Discovered,
    workers::{Team, Worker},
};
use crate::{
    mutator::World,
    object::{DiscoveredList, Flags, Object, ReferenceQueue, Role, WeakRef, WeakTable},
    platform::fallible::{Refused, TryPush},
};
use std::{collections::HashMap, iter, mem};

/// A worker of a pass that decides what lives.
pub(super) trait Reachability: Worker {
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

/// The ephemerons whose keys are not reached.
#[derive(Default)]
pub(super) struct Awaiting {
    /// Those whose keys have the flag.
    by_key: HashMap<Object, DiscoveredList>,
    /// Those for which the map had no memory.
    unfiled: DiscoveredList,
}

impl Awaiting {
    fn insert(&mut self, key: Object, cell: WeakRef<'_>) {
        if !self.unfiled.is_empty() || self.by_key.try_reserve(1).is_err() {
            return self.unfiled.push(cell);
        }
        key.add_flags(Flags::AWAITED);
        self.by_key.entry(key).or_default().push(cell);
    }

    pub(super) fn of_key(&self, key: Object) -> Result<impl Iterator<Item = WeakRef<'_>>, Refused> {
        self.unfiled.is_empty().then(|| self.by_key.get(&key).into_iter().flat_map(DiscoveredList::iter)).ok_or(Refused)
    }
}

/// Drains the team's work, and processes every weak cell that it leads to. Without `finalizes`,
/// objects with finalizers are kept.
pub(super) fn drain_and_process<W: Reachability>(
    world: &World<'_>,
    workers: &mut Workers,
    team: &mut Team<W>,
    finalizes: bool,
) {
    workers.drain(world, team);
    if team.iter_mut().any(|worker| !worker.discovered().cells.is_empty()) {
        let (awaiting, unflagged, weak, finalizers, bridged) = Default::default();
        Processor { world, workers, team, finalizes, awaiting, unflagged, weak, finalizers, bridged }.run();
    }
}

struct Processor<'a, W> {
    world: &'a World<'a>,
    workers: &'a mut Workers,
    team: &'a mut Team<W>,
    finalizes: bool,
    awaiting: Awaiting,
    /// Ephemerons whose keys are not reached. Most just die, so a key is flagged only if the pass goes on.
    unflagged: DiscoveredList,
    weak: DiscoveredList,
    finalizers: DiscoveredList,
    bridged: DiscoveredList,
}

fn drain<'a>(mut list: DiscoveredList) -> impl Iterator<Item = WeakRef<'a>> {
    iter::from_fn(move || list.pop())
}

impl<W: Reachability> Processor<'_, W> {
    fn run(mut self) {
        self.reach_fixpoint(false);
        if !self.bridged.is_empty() {
            self.flag_keys();
            components::report(self.world, &self.bridged, &self.awaiting);
        }
        while !(self.bridged.is_empty() && self.weak.is_empty() && self.finalizers.is_empty()) {
            if self.bridged.is_empty() {
                self.clear_weak_cells();
                self.fire_finalizers();
            } else {
                drain(mem::take(&mut self.bridged)).for_each(|cell| self.team.leader.keep(cell));
            }
            self.reach_fixpoint(true);
        }
        let (Awaiting { by_key, unfiled }, unflagged) = (mem::take(&mut self.awaiting), mem::take(&mut self.unflagged));
        by_key.into_values().chain([unfiled, unflagged]).flat_map(drain).for_each(|cell| self.clear(cell));
    }

    fn is_key_reached(cell: WeakRef<'_>) -> bool {
        cell.key().and_then(W::reached).is_some()
    }

    /// `has_visited` says that objects were visited since the last drain.
    fn reach_fixpoint(&mut self, mut has_visited: bool) {
        loop {
            if has_visited {
                self.flag_keys();
                self.workers.drain(self.world, self.team);
            }
            has_visited = false;
            for index in 0..self.team.len() {
                let discovered = mem::take(self.team.member(index).discovered());
                has_visited |= discovered.has_lost_awaited || !discovered.awaited.is_empty();
                discovered.awaited.into_iter().for_each(|key| self.wake(key));
                if discovered.has_lost_awaited {
                    self.wake_all_reached();
                }
                drain(discovered.cells).for_each(|cell| has_visited |= self.sort(cell));
            }
            if !has_visited && !self.keep_reached_unfiled() {
                return;
            }
            has_visited = true;
        }
    }

    /// Files a new cell, and says whether that visited anything.
    fn sort(&mut self, cell: WeakRef<'_>) -> bool {
        let list = match cell.role {
            // While marking went on in slices, the program has cleared it.
            _ if cell.key().is_none() => return false,
            _ if cell.is_strong() => None,
            Role::Weak => Some(&mut self.weak),
            Role::Finalizer => self.finalizes.then_some(&mut self.finalizers),
            Role::Bridge => W::IS_MAJOR.then_some(&mut self.bridged),
            Role::Ephemeron => (!Self::is_key_reached(cell)).then_some(&mut self.unflagged),
        };
        list.map(|list| list.push(cell)).map_or_else(|| self.keep(cell), |()| false)
    }

    /// Returns true, as it visits.
    fn keep(&mut self, cell: WeakRef<'_>) -> bool {
        self.team.leader.keep(cell);
        true
    }

    fn flag_keys(&mut self) {
        // Keeping a value can reach a key, so each is flagged, or kept, before the next is looked at.
        while let Some(cell) = self.unflagged.pop() {
            match cell.key().filter(|&key| W::reached(key).is_none()) {
                Some(key) => self.awaiting.insert(key, cell),
                None => self.team.leader.keep(cell),
            }
        }
    }

    fn wake(&mut self, key: Object) {
        W::reached(key).expect("only a key that is reached is reported").remove_flags(Flags::AWAITED);
        self.awaiting.by_key.remove(&key).into_iter().flat_map(drain).for_each(|cell| self.team.leader.keep(cell));
    }

    fn wake_all_reached(&mut self) {
        for (key, mut cells) in self.awaiting.by_key.extract_if(|&key, _| W::reached(key).is_some()) {
            W::reached(key).inspect(|key| key.remove_flags(Flags::AWAITED));
            self.unflagged.append(&mut cells);
        }
    }

    /// Returns whether there were any. Following each at once, and turning the list over in each
    /// round, takes a chain in one or two rounds if it was found in order.
    fn keep_reached_unfiled(&mut self) -> bool {
        let mut has_visited = false;
        for cell in drain(mem::take(&mut self.awaiting.unfiled)) {
            if Self::is_key_reached(cell) {
                has_visited = self.keep(cell);
                self.workers.drain(self.world, self.team);
            } else {
                self.awaiting.unfiled.push(cell);
            }
        }
        has_visited
    }

    fn clear_weak_cells(&mut self) {
        for cell in drain(mem::take(&mut self.weak)) {
            if Self::is_key_reached(cell) { self.team.leader.keep(cell) } else { self.clear(cell) }
        }
    }

    fn fire_finalizers(&mut self) {
        // All are judged before any is revived, so objects that die together are queued together.
        for cell in self.finalizers.iter().filter(|&cell| !Self::is_key_reached(cell)) {
            self.with_queue(cell, |queue| {
                // Without memory, the object is only kept, and a later collection queues it.
                cell.set_strong(queue.fired.try_push(cell.hash).is_ok());
                queue.unsorted += usize::from(cell.is_strong());
            });
        }
        for cell in drain(mem::take(&mut self.finalizers)) {
            if cell.is_strong() {
                self.with_queue(cell, |queue| {
                    let first = queue.fired.len() - mem::take(&mut queue.unsorted);
                    queue.fired[first..].sort_unstable();
                });
            }
            self.team.leader.keep(cell);
        }
    }

    fn clear(&mut self, cell: WeakRef<'_>) {
        let Some(table) = Self::table_of(cell) else { return cell.clear() };
        // SAFETY: this has the stopped world and the whole team, and nothing else has the table open.
        let table = unsafe { WeakTable::open(table) };
        table.remove(&cell);
        self.team.leader.discard(cell.holder(), table);
    }

    fn with_queue(&self, cell: WeakRef<'_>, body: impl FnOnce(&mut ReferenceQueue)) {
        if let Some(table) = Self::table_of(cell) {
            // SAFETY: this has the stopped world and the whole team, and no caller nests two calls.
            body(&mut unsafe { WeakTable::open(table) }.queue);
        }
    }

    /// An entry that has not been copied still has its table's old address.
    fn table_of(cell: WeakRef<'_>) -> Option<Object> {
        cell.table().map(|table| W::reached(table).expect("a listed cell's table is reached"))
    }
}
