//! The strongly connected components among a bridge's unreachable objects.
//!
//! Tarjan's algorithm runs over the unmarked objects that those reach. It finishes a component
//! only after all that the component points to, so each can learn at that moment which *bridged*
//! components lie next beyond it.
//!
//! If there is no memory for the search, a bridge gets no report from this collection, and its objects are kept.

use super::references::Awaiting;
use crate::{
    memory::Bitmap,
    mutator::World,
    object::{DiscoveredList, Object, Role, Tracer, Visitor, WeakRef, WeakTable},
    platform::{
        Address,
        fallible::{Refused, TryPush, try_collect},
        hash::AddressMap,
        sort,
    },
};
use std::{mem, ops::Range};

/// Leaves each bridge's components in its queue and its cells, after marking.
pub(super) fn report(_: &World<'_>, cells: &DiscoveredList, awaiting: &Awaiting) {
    let set_components = |cell: WeakRef<'_>, components| {
        let table = cell.table().expect("a bridge's cell is in a table");
        // SAFETY: marking moves nothing. The world is stopped, and whoever has it runs no other worker meanwhile.
        unsafe { WeakTable::open(table) }.queue.components = components;
    };
    let forget = |cell: WeakRef<'_>| {
        cell.component.set(0);
        set_components(cell, Vec::new());
    };
    cells.iter().for_each(forget);
    let Ok(mut cells) = try_collect(cells.iter()) else { return };
    sort::by_key(&mut cells, |cell| (cell.table(), cell.holder()));
    for cells in cells.chunk_by(|first, second| first.table() == second.table()) {
        match search(cells, awaiting) {
            Ok(components) => set_components(cells[0], components),
            Err(Refused) => cells.iter().copied().for_each(forget),
        }
    }
}

fn search(cells: &[WeakRef<'_>], awaiting: &Awaiting) -> Result<Vec<Vec<usize>>, Refused> {
    let keyed = || cells.iter().filter_map(|&cell| Some((cell.key()?, cell)));
    let unreached = || keyed().filter(|&(key, _)| !Bitmap::Marks.contains(key));
    let (mut bridged, states, open, junctions, components) = <(AddressMap<_, _>, _, _, _, _)>::default();
    bridged.try_reserve(unreached().count())?;
    bridged.extend(unreached());
    let mut search = Search { awaiting, bridged, states, open, junctions, components };
    unreached().try_for_each(|(key, _)| search.explore(key))?;
    Ok(search.components)
}

/// The unmarked objects that one object may keep alive.
struct Targets(Result<Vec<Object>, Refused>);

impl Targets {
    fn add(&mut self, target: Option<Object>) {
        if let (Ok(targets), Some(target)) = (&mut self.0, target.filter(|&target| !super::outlives_marking(target)))
            && targets.try_push(target).is_err()
        {
            self.0 = Err(Refused);
        }
    }
}

// SAFETY: it returns each target as it is.
unsafe impl Visitor for Targets {
    fn visit(&mut self, target: Object) -> Object {
        self.add(Some(target));
        target
    }

    fn visit_outside_cell(&mut self, _: Range<Address>) {}

    fn visit_weak(&mut self, cell: WeakRef<'_>) {
        match cell.role {
            Role::Weak | Role::Toggle if !cell.is_strong() => {}
            Role::Ephemeron => self.add(cell.value()),
            _ => self.add(cell.key()),
        }
    }
}

/// What an object leads to, as far as the report cares.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Beyond {
    /// A bridged component.
    Component(usize),
    /// Objects that are not bridged, and where the ways part. A mere chain of them needs none.
    Junction(usize),
}

struct Junction {
    ways: Vec<Beyond>,
    /// The component whose targets were last looked for here.
    searched_for: Option<usize>,
}

enum State {
    /// Its index in `open`.
    Open(usize),
    Done(Option<Beyond>),
}

struct Search<'a> {
    awaiting: &'a Awaiting,
    bridged: AddressMap<Object, WeakRef<'a>>,
    states: AddressMap<Object, State>,
    /// The objects whose components are not finished, each with what its finished targets lead to.
    open: Vec<(Object, Vec<Beyond>)>,
    junctions: Vec<Junction>,
    components: Vec<Vec<usize>>,
}

/// One step of the depth-first path.
struct Frame {
    index: usize,
    /// The lowest open object that this one is known to reach.
    lowest: usize,
    targets: Vec<Object>,
}

impl Search<'_> {
    fn explore(&mut self, start: Object) -> Result<(), Refused> {
        let mut path = Vec::new();
        if !self.states.contains_key(&start) {
            path.try_push(self.open(start)?)?;
        }
        while let Some(frame) = path.last_mut() {
            let Some(&target) = frame.targets.last() else {
                let Frame { index, lowest, .. } = path.pop().expect("the path has this frame");
                if lowest == index {
                    self.finish_component(index)?;
                } else if let Some(parent) = path.last_mut() {
                    parent.lowest = parent.lowest.min(lowest);
                }
                continue;
            };
            match self.states.get(&target) {
                // The target stays in the list, to be looked at again on the way back.
                None => {
                    let next = self.open(target)?;
                    path.try_push(next)?;
                    continue;
                }
                Some(&State::Open(index)) => frame.lowest = frame.lowest.min(index),
                Some(&State::Done(beyond)) => self.open[frame.index].1.try_extend(beyond)?,
            }
            frame.targets.pop();
        }
        Ok(())
    }

    fn open(&mut self, object: Object) -> Result<Frame, Refused> {
        let mut targets = Targets(Ok(Vec::new()));
        // SAFETY: `report` has the stopped world to itself, and unmarked objects are still whole.
        Tracer::with(&mut targets, Tracer::ALL_COVERED, |tracer| unsafe { object.trace(tracer) });
        self.awaiting.of_key(object)?.for_each(|cell| targets.add(cell.value()));
        let index = self.open.len();
        self.open.try_push((object, Vec::new()))?;
        self.states.try_reserve(1)?;
        self.states.insert(object, State::Open(index));
        Ok(Frame { index, lowest: index, targets: targets.0? })
    }

    fn finish_component(&mut self, first: usize) -> Result<(), Refused> {
        let mut ways = try_collect(self.open[first..].iter().flat_map(|(_, ways)| ways).copied())?;
        sort::by_key(&mut ways, |&way| way);
        ways.dedup();
        let cells = try_collect(self.open[first..].iter().filter_map(|(object, _)| self.bridged.get(object)).copied())?;
        let beyond = if !cells.is_empty() {
            let targets = self.components_along(ways)?;
            self.components.try_push(targets)?;
            let number = u32::try_from(self.components.len()).map_err(|_| Refused)?;
            cells.iter().for_each(|cell| cell.component.set(number));
            Some(Beyond::Component(self.components.len() - 1))
        } else if ways.len() > 1 {
            self.junctions.try_push(Junction { ways, searched_for: None })?;
            Some(Beyond::Junction(self.junctions.len() - 1))
        } else {
            ways.pop()
        };
        for (object, _) in self.open.drain(first..) {
            *self.states.get_mut(&object).expect("an open object has a state") = State::Done(beyond);
        }
        Ok(())
    }

    /// The first bridged components that `ways` lead to, for the next component.
    fn components_along(&mut self, mut ways: Vec<Beyond>) -> Result<Vec<usize>, Refused> {
        let (searcher, mut targets) = (Some(self.components.len()), Vec::new());
        while let Some(way) = ways.pop() {
            match way {
                Beyond::Component(target) => targets.try_push(target)?,
                Beyond::Junction(index) => {
                    let junction = &mut self.junctions[index];
                    if mem::replace(&mut junction.searched_for, searcher) != searcher {
                        ways.try_extend(junction.ways.iter().copied())?;
                    }
                }
            }
        }
        sort::by_key(&mut targets, |&target| target);
        targets.dedup();
        Ok(targets)
    }
}
