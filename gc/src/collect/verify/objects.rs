//! Checks every pointer in the roots, the old objects and the young objects that they reach.

use super::{Moment, fail};
use crate::{
    collect::Parts,
    memory::{Bitmap, Block, BlockKind, CARD_BYTES, Card, Words},
    mutator::{RootRef, World},
    object::{Flags, MAX_SMALL_BYTES, Object, PackedWord, PointerMap, State, Tracer, TypeInfo, Visitor},
    platform::{Address, WORD, copies::registry, hash::AddressSet, sort},
};
use std::{fmt, ops::Range};

/// Returns the young objects that are reachable. `known` has all young objects, or is `None` if a
/// collection has just copied them. If the heap `has_unlisted` objects, those count as young, and nothing remembers them.
pub(super) fn check(
    parts: &Parts,
    world: &World<'_>,
    known: Option<&AddressSet<Address>>,
    is_marking: bool,
    has_unlisted: bool,
    moment: Moment,
) -> AddressSet<Address> {
    let logged = parts.remembered.logged(world).filter(|_| !has_unlisted);
    let (reached, pending, traced) = Default::default();
    let subject = Subject::Destructors;
    let mut check = Check { parts, logged, known, is_marking, has_unlisted, moment, subject, reached, pending, traced };

    world.scan_all_roots(&mut |root| check.root(root));
    for blocks in [parts.spaces.old.swept(), parts.spaces.old.unswept()] {
        blocks.iter().for_each(|block| check.old_block(block));
    }
    let is_listed = |&object: &Object| !has_unlisted || Bitmap::Starts.contains(object);
    parts.spaces.large.old_objects().filter(is_listed).for_each(|object| check.object(object, true));
    while let Some(object) = check.pending.pop() {
        check.object(object, false);
    }
    check.subject = Subject::Destructors;
    parts.tracked.destructors.alive().for_each(|object| _ = check.is_young(object.address()));
    check.reached
}

/// Marks the heap again in one go, to check that marking in slices missed nothing. No object is young, and the weak
/// references are processed.
pub(super) fn check_marks(world: &World<'_>) {
    let (mut traced, mut seen) = (Traced::default(), AddressSet::default());
    world.scan_all_roots(&mut |root| traced.add(Tracer::ALL_COVERED, &|tracer| root.trace(tracer)));
    while let Some(object) = traced.targets.pop() {
        if !crate::tracing::outlives_marking(object) {
            let subject = Subject::Object(object, object.info());
            fail(Moment::EndOfMarking, format_args!("{subject} is reachable, but is not marked"));
        }
        if seen.insert(object.address()) {
            // SAFETY: the world is stopped, and an object that is alive is whole.
            traced.add(Tracer::ALL_COVERED, &|tracer| unsafe { object.trace(tracer) });
        }
    }
}

/// What a fault was found in.
enum Subject {
    Root(&'static TypeInfo),
    Object(Object, &'static TypeInfo),
    Destructors,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root(info) => write!(f, "a root of {}", info.name()),
            Self::Object(object, info) => write!(f, "the {} at {:?}", info.name(), object.address()),
            Self::Destructors => f.write_str("the list of destructors"),
        }
    }
}

struct Check<'a> {
    parts: &'a Parts,
    /// `None` if the next minor collection scans every old object, or has nothing to copy.
    logged: Option<AddressSet<Address>>,
    known: Option<&'a AddressSet<Address>>,
    is_marking: bool,
    has_unlisted: bool,
    moment: Moment,
    subject: Subject,
    reached: AddressSet<Address>,
    pending: Vec<Object>,
    /// What the last value reported.
    traced: Traced,
}

/// What calls of `trace` reported.
#[derive(Default)]
struct Traced {
    targets: Vec<Object>,
    outside_cells: Vec<Range<Address>>,
}

impl Traced {
    #[inline(never)]
    fn add(&mut self, covered: Range<Address>, trace: &dyn Fn(&mut Tracer)) {
        Tracer::with(self, covered, trace);
    }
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
    fn fail(&self, fault: fmt::Arguments<'_>) -> ! {
        fail(self.moment, format_args!("{} {fault}", self.subject))
    }

    fn root(&mut self, root: &RootRef<'_>) {
        let (info, value) = (root.info(), root.value());
        self.subject = Subject::Root(info);
        let has_young = self.value(value..value + info.size(), info.pointers, &|tracer| root.trace(tracer));
        if has_young && !root.is_listed() && !self.has_unlisted {
            self.fail(format_args!("holds a young pointer but is not listed"));
        }
    }

    #[inline(never)]
    fn old_block(&mut self, block: Block) {
        let mut end = block.start();
        for object in Bitmap::of_live(block).objects(block) {
            self.object(object, true);
            if object.address() - object.shape(object.header()).prefix < end || object.end() > block.end() {
                self.fail(format_args!("overlaps its neighbour"));
            }
            end = object.end();
        }
    }

    fn object(&mut self, object: Object, is_old: bool) {
        let start = object.address();
        // Ephemerons wait for their keys from one slice to the next.
        let may_be_awaited = self.is_marking && Block::of(object).kind().is_old();
        let stale = if may_be_awaited { Flags::KEPT } else { Flags::KEPT | Flags::AWAITED };
        let info = match object.state() {
            State::Present(header) if !header.has(stale) => header.info(),
            _ => fail(self.moment, format_args!("the object at {start:?} has a stale or overwritten header")),
        };
        self.subject = Subject::Object(object, info);
        let is_long = info.elements.is_some_and(|elements| object.capacity(info) * elements.size > MAX_SMALL_BYTES);
        let whole = start..object.end();
        let mut part = |part: Range<Address>, map: PointerMap, trace: &dyn Fn(&mut Tracer)| {
            let has_young = self.value(part.clone(), map, trace);
            if is_old && !map.is_none() {
                // Any other object is scanned again as a whole, so any of its cards will do.
                self.barrier(if is_long { part } else { whole.clone() }, is_long, has_young);
            }
        };
        // SAFETY: the world is stopped, and the descriptor is the object's own.
        part(start..start + info.size(), info.pointers, &|tracer| unsafe { (info.trace)(start, tracer) });
        if let Some(elements) = info.elements.filter(|elements| !elements.pointers.is_none()) {
            for index in 0..object.len(info) {
                let at = start + info.size() + index * elements.size;
                // SAFETY: as above, and the index is within the object's length.
                part(at..at + elements.size, elements.pointers, &|tracer| unsafe { (elements.trace)(at, 1, tracer) });
            }
        }
    }

    /// Checks one value's pointers, and returns whether any is young.
    fn value(&mut self, value: Range<Address>, map: PointerMap, trace: &dyn Fn(&mut Tracer)) -> bool {
        self.traced.targets.clear();
        self.traced.outside_cells.clear();
        self.traced.add(value.clone(), trace);
        if let Some(bitmaps) = map.bitmap().zip(map.packed_bitmap()) {
            self.bitmaps(value, bitmaps);
        }
        let mut has_young = false;
        for &target in &self.traced.targets {
            if self.is_young(target.address()) {
                has_young = true;
                if self.reached.insert(target.address()) {
                    self.pending.push(target);
                }
            }
        }
        has_young
    }

    /// Checks that the last value's bitmaps name the pointers that its `trace` reported.
    fn bitmaps(&self, value: Range<Address>, (bits, packed_bits): (u64, u64)) {
        let (all_bits, mut mapped) = (bits | packed_bits, Vec::new());
        for word in (0..u64::BITS as usize).filter(|word| all_bits >> word & 1 != 0) {
            let slot = value.start + word * WORD;
            if slot >= value.end {
                self.fail(format_args!("has the bitmap {all_bits:#b}, which is longer than the value"));
            }
            // SAFETY: the word is inside the value, and its map says that it is initialized, and what it holds.
            let target = unsafe {
                if bits >> word & 1 != 0 {
                    Some(Address::of(slot.as_ptr::<*mut u8>().read())).filter(|target| target.0 != 0)
                } else {
                    Some(slot.as_ptr::<PackedWord>().read()).filter(|word| word.is_pointer()).map(PackedWord::address)
                }
            };
            mapped.extend(target);
        }
        let mut visited = Vec::from_iter(self.traced.targets.iter().map(|target| target.address()));
        [&mut mapped, &mut visited].into_iter().for_each(|targets| sort::by_key(targets, |&target| target));
        if mapped != visited {
            self.fail(format_args!("has the pointers {mapped:?} by its bitmap, but {visited:?} by `trace`"));
        }
    }

    /// Checks that `target` is a live object of this heap.
    fn is_young(&self, target: Address) -> bool {
        let Some(block) = Block::find(target, self.parts.spaces.store.heap()) else {
            self.fail(format_args!(
                "points to {target:?}, which is not in this heap{}",
                registry::stray_pointer_hint()
            ));
        };
        let is_listed = block.kind().is_old()
            && target.0.is_multiple_of(WORD)
            && Bitmap::of_live(block).has_object_at(block, target);
        let is_alive = match (block.kind(), self.known) {
            (BlockKind::Old | BlockKind::Unswept, _) if is_listed || !self.has_unlisted => is_listed,
            (BlockKind::Free, _) => false,
            (_, Some(known)) => known.contains(&target),
            (kind, None) => kind == BlockKind::Aged,
        };
        if !is_alive {
            self.fail(format_args!("points to {target:?}, which is not a live object"));
        }
        !is_listed
    }

    /// Checks that the next minor collection will scan the last value, a `part` of an old object, if it needs to.
    /// That is the whole object unless it `is_long`.
    #[inline(never)]
    fn barrier(&self, part: Range<Address>, is_long: bool, has_young: bool) {
        let Some(logged) = &self.logged else { return };
        let off_heap = self.parts.remembered.off_heap().lock();
        let mut is_dirty = false;
        for card in cards(&part).filter(|card| !card.is_clean()) {
            if !logged.contains(&card.start()) {
                self.fail(format_args!("has a dirty card that is not logged"));
            }
            is_dirty |= is_long || !off_heap.unwritten.words(card).contains(card.words_in(part.clone()));
        }
        if is_dirty {
            return;
        }
        if has_young {
            self.fail(format_args!("points to a young object, but is not remembered"));
        }
        let owners = if is_long { part.start.align_down(CARD_BYTES)..part.end } else { part.start..part.start + 1 };
        let is_remembered = |card: Card, cell: &Range<Address>| {
            let its_own = off_heap.owners(card).filter(|(owner, _)| owners.contains(owner));
            let words = its_own.fold(Words::default(), |all, (_, words)| all.with(words));
            card.has_entry() && words.contains(card.words_in(cell.clone()))
        };
        for cell in &self.traced.outside_cells {
            if Card::find(cell.start).is_none() || !cards(cell).all(|card| is_remembered(card, cell)) {
                self.fail(format_args!("owns a cell outside the heap that is not remembered"));
            }
        }
    }
}

fn cards(range: &Range<Address>) -> impl Iterator<Item = Card> {
    (range.start.align_down(CARD_BYTES).0..range.end.0)
        .step_by(CARD_BYTES)
        .filter_map(|start| Card::find(Address(start)))
}
