//! Checks every pointer in the roots, the old objects and the young objects that they reach.

use super::Fault;
use crate::{
    collect::Parts,
    memory::{Bitmap, Block, BlockKind, CARD_BYTES, Card, Words},
    mutator::{RootRef, World},
    object::{Flags, MAX_SMALL_BYTES, Object, PackedWord, PointerMap, State, Tracer, Visitor},
    platform::{Address, WORD, copies::registry, hash::AddressSet, sort},
};
use std::ops::Range;

/// Returns the young objects that are reachable. `known` has all young objects, or is `None` if a
/// collection has just copied them. If the heap `has_unlisted` objects, those count as young, and nothing remembers them.
pub(super) fn check(
    parts: &Parts,
    world: &World<'_>,
    known: Option<&AddressSet<Address>>,
    is_marking: bool,
    has_unlisted: bool,
) -> Result<AddressSet<Address>, Fault> {
    let logged = parts.remembered.logged(world).filter(|_| !has_unlisted);
    let mut check =
        Check { parts, logged, known, is_marking, has_unlisted, reached: AddressSet::default(), pending: Vec::new() };

    let mut result = Ok(());
    world.scan_all_roots(|root| {
        if result.is_ok() {
            result = check.root(root).map_err(|fault| format!("a root of {} {fault}", root.info().name()));
        }
    });
    result?;

    for block in parts.spaces.old.blocks() {
        let mut end = block.start();
        for object in Bitmap::of_live(block).objects(block) {
            check.object(object, true)?;
            if object.address() - object.shape(object.header()).prefix < end || object.end() > block.end() {
                return Err(format!("the object at {:?} overlaps its neighbour", object.address()));
            }
            end = object.end();
        }
    }
    let is_listed = |&object: &Object| !has_unlisted || Bitmap::Starts.contains(object);
    parts.spaces.large.old_objects().filter(is_listed).try_for_each(|object| check.object(object, true))?;
    while let Some(object) = check.pending.pop() {
        check.object(object, false)?;
    }
    for object in parts.tracked.destructors.alive() {
        check.is_young(object.address()).map_err(|fault| format!("the list of destructors {fault}"))?;
    }
    Ok(check.reached)
}

/// Checks that all that the roots reach is marked. No object is young, and the weak references are processed.
pub(super) fn check_marks(world: &World<'_>) -> Result<(), Fault> {
    let (mut traced, mut seen) = (Traced::default(), AddressSet::default());
    world.scan_all_roots(|root| Tracer::with(&mut traced, Tracer::ALL_COVERED, |tracer| root.trace(tracer)));
    while let Some(object) = traced.targets.pop() {
        let (info, start) = (object.info(), object.address());
        if !crate::tracing::outlives_marking(object) {
            return Err(format!("the {} at {start:?} is reachable, but is not marked", info.name()));
        }
        if seen.insert(object) {
            // SAFETY: the world is stopped, and an object that is alive is whole.
            Tracer::with(&mut traced, Tracer::ALL_COVERED, |tracer| unsafe { object.trace(tracer) });
        }
    }
    Ok(())
}

struct Check<'a> {
    parts: &'a Parts,
    /// `None` if the next minor collection scans every old object, or has nothing to copy.
    logged: Option<AddressSet<Card>>,
    known: Option<&'a AddressSet<Address>>,
    is_marking: bool,
    has_unlisted: bool,
    reached: AddressSet<Address>,
    pending: Vec<Object>,
}

/// What one call of `trace` reported.
#[derive(Default)]
struct Traced {
    targets: Vec<Object>,
    outside_cells: Vec<Range<Address>>,
}

// SAFETY: it returns each target as it is.
unsafe impl Visitor for Traced {
    fn visit(&mut self, target: Object) -> Object {
        self.targets.push(target);
        target
    }

    fn visit_outside_cell(&mut self, cell: Range<Address>) {
        self.outside_cells.push(cell);
    }
}

impl Check<'_> {
    fn root(&mut self, root: &RootRef<'_>) -> Result<(), Fault> {
        let (info, value) = (root.info(), root.value());
        let (has_young, _) = self.value(value..value + info.size(), info.pointers, |tracer| root.trace(tracer))?;
        let is_missed = has_young && !root.is_listed() && !self.has_unlisted;
        if is_missed { Err("holds a young pointer but is not listed".into()) } else { Ok(()) }
    }

    fn object(&mut self, object: Object, is_old: bool) -> Result<(), Fault> {
        let start = object.address();
        // Ephemerons wait for their keys from one slice to the next.
        let may_be_awaited = self.is_marking && Block::of(object).kind().is_old();
        let stale = if may_be_awaited { Flags::KEPT } else { Flags::KEPT | Flags::AWAITED };
        let header = match object.state() {
            State::Present(header) if !header.has(stale) => header,
            _ => return Err(format!("the object at {start:?} has a stale or overwritten header")),
        };
        let info = header.info();
        let is_long = info.elements.is_some_and(|elements| object.capacity(info) * elements.size > MAX_SMALL_BYTES);
        let mut part = |part: Range<Address>, map: PointerMap, trace: &dyn Fn(&mut Tracer)| {
            let (has_young, cells) = self.value(part.clone(), map, trace)?;
            // Any other object is scanned again as a whole, so any of its cards will do.
            let cards = if is_long { part } else { start..object.end() };
            if is_old && !map.is_none() { self.barrier(cards, is_long, has_young, &cells) } else { Ok(()) }
        };
        // SAFETY: the world is stopped, and the descriptor is the object's own.
        let mut result =
            part(start..start + info.size(), info.pointers, &|tracer| unsafe { (info.trace)(start, tracer) });
        if let Some(elements) = info.elements.filter(|elements| !elements.pointers.is_none()) {
            for index in 0..object.len(info) {
                let at = start + info.size() + index * elements.size;
                // SAFETY: as above, and the index is within the object's length.
                let trace = |tracer: &mut Tracer| unsafe { (elements.trace)(at, 1, tracer) };
                result = result.and_then(|()| part(at..at + elements.size, elements.pointers, &trace));
            }
        }
        result.map_err(|fault| format!("the {} at {start:?} {fault}", info.name()))
    }

    /// Checks one value's pointers. Returns whether any is young, and its cells outside the heap.
    fn value(
        &mut self,
        value: Range<Address>,
        map: PointerMap,
        trace: impl FnOnce(&mut Tracer),
    ) -> Result<(bool, Vec<Range<Address>>), Fault> {
        let mut traced = Traced::default();
        Tracer::with(&mut traced, value.clone(), trace);
        if let Some((bits, packed_bits)) = map.bitmap().zip(map.packed_bitmap()) {
            let slots = |bits: u64| {
                (0..u64::BITS as usize).filter(move |word| bits >> word & 1 != 0).map(|word| value.start + word * WORD)
            };
            if slots(bits | packed_bits).any(|slot| slot >= value.end) {
                return Err(format!("has the bitmap {:#b}, which is longer than the value", bits | packed_bits));
            }
            // SAFETY: the words are inside the value, and its map says that they are initialized.
            let words = slots(bits).map(|slot| Address::of(unsafe { slot.as_ptr::<*mut u8>().read() }));
            // SAFETY: as above.
            let packed = slots(packed_bits).map(|slot| unsafe { slot.as_ptr::<PackedWord>().read() });
            let packed = packed.filter(|word| word.is_pointer()).map(PackedWord::address);
            let mut mapped: Vec<_> = words.filter(|word| word.0 != 0).chain(packed).collect();
            let mut visited: Vec<_> = traced.targets.iter().map(|target| target.address()).collect();
            [&mut mapped, &mut visited].into_iter().for_each(|targets| sort::by_key(targets, |&target| target));
            if mapped != visited {
                return Err(format!("has the pointers {mapped:?} by its bitmap, but {visited:?} by `trace`"));
            }
        }
        let mut has_young = false;
        for target in traced.targets {
            if self.is_young(target.address())? {
                has_young = true;
                if self.reached.insert(target.address()) {
                    self.pending.push(target);
                }
            }
        }
        Ok((has_young, traced.outside_cells))
    }

    /// Checks that `target` is a live object of this heap.
    fn is_young(&self, target: Address) -> Result<bool, Fault> {
        let Some(block) = Block::find(target, self.parts.spaces.store.heap()) else {
            return Err(format!("points to {target:?}, which is not in this heap{}", registry::stray_pointer_hint()));
        };
        let is_listed = block.kind().is_old()
            && Bitmap::of_live(block).objects_in(block, target..target + 1).any(|at| at.address() == target);
        let is_alive = match (block.kind(), self.known) {
            (BlockKind::Old | BlockKind::Unswept, _) if is_listed || !self.has_unlisted => is_listed,
            (BlockKind::Free, _) => false,
            (_, Some(known)) => known.contains(&target),
            (kind, None) => kind == BlockKind::Aged,
        };
        if is_alive { Ok(!is_listed) } else { Err(format!("points to {target:?}, which is not a live object")) }
    }

    /// Checks that the next minor collection will scan `part` of an old object if it needs to.
    /// It is the whole object unless that `is_long`.
    fn barrier(
        &self,
        part: Range<Address>,
        is_long: bool,
        has_young: bool,
        outside_cells: &[Range<Address>],
    ) -> Result<(), Fault> {
        let Some(logged) = &self.logged else { return Ok(()) };
        let off_heap = self.parts.remembered.off_heap();
        let off_heap = off_heap.lock();
        let mut is_dirty = false;
        for card in cards(&part) {
            if !card.is_clean() && !logged.contains(&card) {
                return Err("has a dirty card that is not logged".into());
            }
            is_dirty |=
                !card.is_clean() && (is_long || !off_heap.unwritten.words(card).contains(card.words_in(part.clone())));
        }
        if is_dirty {
            return Ok(());
        }
        if has_young {
            return Err("points to a young object, but is not remembered".into());
        }
        let owners = if is_long { part.start.align_down(CARD_BYTES)..part.end } else { part.start..part.start + 1 };
        let is_remembered = |card: Card, cell: &Range<Address>| {
            let its_own = off_heap.owners(card).filter(|(owner, _)| owners.contains(owner));
            let words = its_own.fold(Words::default(), |all, (_, words)| all.with(words));
            card.has_entry() && words.contains(card.words_in(cell.clone()))
        };
        if outside_cells
            .iter()
            .all(|cell| Card::find(cell.start).is_some() && cards(cell).all(|card| is_remembered(card, cell)))
        {
            Ok(())
        } else {
            Err("owns a cell outside the heap that is not remembered".into())
        }
    }
}

fn cards(range: &Range<Address>) -> impl Iterator<Item = Card> {
    (range.start.align_down(CARD_BYTES).0..range.end.0)
        .step_by(CARD_BYTES)
        .filter_map(|start| Card::find(Address(start)))
}
