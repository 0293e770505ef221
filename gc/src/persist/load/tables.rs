//! Filling the [tables](super#tables) whose keys have pointers.
//!
//! A table is filled after each table that its keys lead to, so `Hash` and `Eq` see only finished ones. That order does
//! not exist where keys lead back to their own table, as in most interpreters. The tables of such a cycle are ordered by
//! the pointers outside cells, which are what a hash usually follows. Each is then filled again for as long as filling
//! the others changes its keys' hashes.

use super::{
    Linker,
    edges::{Edges, Node},
    link::WalkRoot,
    pending::{AnyPending, Filled, Pending},
};
use crate::{
    mutator::nesting::Seal,
    object::Trace,
    persist::{ErrorKind, codec::Form, codecs::Table, progress::Stopped},
    platform::{Address, hash::AddressMap},
};
use std::{
    collections::{HashMap, HashSet},
    mem, ptr,
};

/// How often the tables of a cycle are gone through before their hashes are taken never to settle.
const MAX_ROUNDS: usize = 64;
/// How often an owner is walked in a round. More lets more of its tables see each other, and takes longer.
const MAX_BATCHES: usize = 8;

#[derive(Default)]
pub(super) struct Tables<'gc> {
    slots: Vec<Slot<'gc>>,
    /// The index of each, by the address of what is in its place.
    by_address: AddressMap<Address, usize>,
}

struct Slot<'gc> {
    /// It is taken while it is walked.
    pending: Option<Box<dyn AnyPending<'gc> + 'gc>>,
    /// It is set once the entries are linked.
    owner: Option<Node>,
    is_in_cell: bool,
    is_in_place: bool,
    /// What the next walk of the owner makes of that.
    belongs_in_place: bool,
}

impl Tables<'_> {
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }
}

impl<'gc> Linker<'gc> {
    /// A table of these entries, or its stand-in.
    pub(super) fn add_table<T: Table<'gc>>(&mut self, entries: Vec<(T::Key, T::Value)>) -> Result<T, Stopped> {
        let (mc, progress) = (self.mc(), self.progress());
        let can_hash_now = entries.is_empty() || T::Key::POINTERS.is_none();
        let mut pending = progress.require_room(Pending::<T>::new(mc, entries))?;
        if can_hash_now {
            return pending.fill_once(mc, progress).map(|()| pending.table);
        }
        progress.require_id(self.tables.len() as u64 + 1)?;
        // Its owner will be measured without it. The root value is not in the heap.
        let bytes = pending.bytes_outside_heap();
        if bytes > 0 && progress.place.get().is_some_and(|place| place.object != 0) {
            mc.report_growth(bytes);
            self.require_within_limit()?;
        }
        let stand_in = progress.require_room(pending.table.stand_in(mc))?;
        self.tables.by_address.insert(stand_in.address(), self.tables.slots.len());
        let slot = Slot {
            pending: Some(Box::new(pending)),
            owner: None,
            is_in_cell: false,
            is_in_place: false,
            belongs_in_place: false,
        };
        self.tables.slots.push(slot);
        Ok(stand_in)
    }

    /// Walks what is in a table's place, and what is kept aside for it. It swaps the two if that is due.
    pub(in crate::persist) fn link_table<T: Table<'gc>>(&mut self, table: &mut T) -> Result<(), Stopped> {
        let index = self.tables.by_address.get(&table.address()).copied();
        let is_right = |pending: &mut Box<dyn AnyPending<'gc> + 'gc>| pending.table_type() == typeid::of::<T>();
        let taken = index.and_then(|index| Some((index, self.tables.slots[index].pending.take_if(is_right)?)));
        let Some((index, mut erased)) = taken else {
            return self.within(T::IS_CELL, |linker| linker.link_entries(table));
        };
        // SAFETY: it has that type, and in a load two types cannot differ in lifetimes alone.
        let pending = unsafe { &mut *ptr::from_mut(&mut *erased).cast::<Pending<'gc, T>>() };
        let slot = &mut self.tables.slots[index];
        if slot.is_in_place != slot.belongs_in_place {
            slot.is_in_place = slot.belongs_in_place;
            self.tables.by_address.remove(&table.address());
            mem::swap(table, &mut pending.table);
            self.tables.by_address.insert(table.address(), index);
        }
        let linked = self.within(T::IS_CELL, |linker| {
            linker.link_entries(table)?;
            linker.link_pending(index, pending)
        });
        self.tables.slots[index].pending = Some(erased);
        linked
    }

    fn link_entries<T: Table<'gc>>(&mut self, table: &mut T) -> Result<(), Stopped> {
        let mut linked = Ok(());
        let mut link = |key: &mut T::Key, value: &mut T::Value| {
            linked = mem::replace(&mut linked, Ok(())).and_then(|()| self.link(key)).and_then(|()| self.link(value));
        };
        // SAFETY: all that a linker is given is new, and none of the program's code runs in a walk.
        unsafe { table.each(&mut link) };
        linked
    }

    /// The keys' pointers count as coming from the table's own node, as it is they that have to be finished.
    pub(super) fn link_pending<T: Table<'gc>>(
        &mut self,
        index: usize,
        pending: &mut Pending<'gc, T>,
    ) -> Result<(), Stopped> {
        let node = self.first_table() + index as Node;
        if self.is_linking() {
            let slot = &mut self.tables.slots[index];
            (slot.owner, slot.is_in_cell) = (Some(self.owner), self.origin.1);
            self.add_edge(node);
        }
        let origin = if Form::of::<T::Key>().is_identity { self.origin } else { (node, false) };
        for (_, (key, value)) in &mut pending.left_out {
            self.from(origin, |linker| linker.link(key))?;
            self.link(value)?;
        }
        self.link_entries(&mut pending.table)
    }

    fn first_table(&self) -> Node {
        self.objects.len() as Node + 1
    }

    pub(super) fn fill_tables(&mut self, edges: &Edges, root: &mut WalkRoot<'_, 'gc>) -> Result<(), Stopped> {
        if self.tables.len() == 0 {
            return Ok(());
        }
        let (ranks, seal) = (self.rank_tables(edges), self.mc().seal());
        let mut filler = Filler { linker: self, root, seal, ranks, waiting: HashSet::new() };
        edges.components(|_| true, |members| filler.finish_component(members))
    }

    /// Gives each table a turn after those that its keys lead to through no cell. Where that leaves a choice, it also
    /// comes after the tables in the cells of what they lead to.
    fn rank_tables(&self, edges: &Edges) -> Vec<u32> {
        let (first_table, nodes) = (self.first_table(), (0..edges.nodes() as Node).rev());
        let preferred = edges.postorder(nodes, |edge| !edge.is_in_cell || edge.to >= first_table);
        let order = edges.postorder(preferred, |edge| !edge.is_in_cell);
        let mut ranks = vec![0; self.tables.len()];
        for (index, rank) in order.into_iter().filter_map(|node| node.checked_sub(first_table)).zip(0..) {
            ranks[index as usize] = rank;
        }
        ranks
    }
}

struct Filler<'a, 'r, 'gc> {
    linker: &'a mut Linker<'gc>,
    root: &'a mut WalkRoot<'r, 'gc>,
    seal: Seal<'gc>,
    /// For each table, its turn in a cycle.
    ranks: Vec<u32>,
    /// The owners of tables that are filled, and are not in place yet.
    waiting: HashSet<Node>,
}

/// A table's owner, and its index.
type Owned = (Node, usize);

impl Filler<'_, '_, '_> {
    fn finish_component(&mut self, members: &[Node]) -> Result<(), Stopped> {
        let first_table = self.linker.first_table();
        let mut tables = Vec::new();
        for &node in members {
            match node.checked_sub(first_table).map(|index| index as usize) {
                Some(index) => tables.extend(self.linker.tables.slots[index].owner.map(|owner| (owner, index))),
                None if !self.waiting.is_empty() && self.waiting.remove(&node) => self.walk(node)?,
                None => {}
            }
        }
        match (members, &*tables) {
            (_, []) => Ok(()),
            ([_], &[table]) => {
                self.waiting.insert(table.0);
                self.fill(table, false).map(drop)
            }
            _ => {
                // An owner is walked for each run of its tables, so it gets two: those outside cells, whose order is
                // certain, and the rest. A run goes when its last table's turn comes.
                let run = |&(owner, index): &Owned| (owner, self.linker.tables.slots[index].is_in_cell);
                tables.sort_by_key(|&(_, index)| self.ranks[index]);
                let turns: HashMap<_, _> = tables.iter().map(|table| (run(table), self.ranks[table.1])).collect();
                tables.sort_by_cached_key(|table| turns[&run(table)]);
                self.fill_cycle(&tables)
            }
        }
    }

    fn fill_cycle(&mut self, tables: &[Owned]) -> Result<(), Stopped> {
        for _ in 0..MAX_ROUNDS {
            let (mut has_changed, mut with_duplicate) = (false, None);
            let by_owner = tables.chunk_by(|first, second| first.0 == second.0);
            for batch in by_owner.flat_map(|owned| owned.chunks(owned.len().div_ceil(MAX_BATCHES))) {
                self.take_out(batch)?;
                for &table in batch {
                    let filled = self.fill(table, true)?;
                    has_changed |= filled.has_changed;
                    with_duplicate = with_duplicate.or(filled.has_duplicate.then_some(table.0));
                }
                self.walk(batch[0].0)?;
            }
            if !has_changed {
                let Some(owner) = with_duplicate else { return Ok(()) };
                self.linker.go_to(owner);
                return Err(self.linker.progress().duplicate_key());
            }
        }
        Err(self.linker.progress().fail(ErrorKind::Limit, "the hashes of a map's keys keep changing"))
    }

    fn take_out(&mut self, batch: &[Owned]) -> Result<(), Stopped> {
        let slots = &mut self.linker.tables.slots;
        batch.iter().for_each(|&(_, index)| slots[index].belongs_in_place = false);
        if batch.iter().any(|&(_, index)| slots[index].is_in_place) { self.walk(batch[0].0) } else { Ok(()) }
    }

    /// Fills a table that is aside. The next walk of its owner puts it in place.
    fn fill(&mut self, (owner, index): Owned, is_in_cycle: bool) -> Result<Filled, Stopped> {
        let linker = &mut *self.linker;
        linker.go_to(owner);
        let slot = &mut linker.tables.slots[index];
        // One that is still in place was changed by a `Hash`, and could not be found.
        let Some(mut pending) = slot.pending.take_if(|_| !slot.is_in_place) else { return Ok(Filled::default()) };
        // Its keys may have tables of their own inline.
        self.seal.require_unbroken();
        pending.link(index, linker)?;
        let filled = pending.fill(linker.mc(), linker.progress(), is_in_cycle)?;
        let slot = &mut linker.tables.slots[index];
        (slot.pending, slot.belongs_in_place) = (Some(pending), true);
        Ok(filled)
    }

    fn walk(&mut self, owner: Node) -> Result<(), Stopped> {
        self.seal.require_unbroken();
        self.linker.walk(owner, self.root)
    }
}
