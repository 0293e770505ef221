//! A major cycle's pass, which marks every old object that it reaches. None moves.
//!
//! If it runs in one pause, all objects are old. `IN_SLICES`, it leaves the young ones to the minor
//! collections, and notes the pointers into the collection set.

mod pass;
mod tables;

pub(crate) use pass::MarkPass;

use super::{
    findings::{Discovered, Findings},
    prefetch_queue::PrefetchQueue,
    references::Reachability,
    scan::Scanner,
    work::{Grey, RemarkBlocks, Stack, WorkList},
    workers::{HAS_THREADS, Hire, Worker},
};
use crate::{
    memory::{Bitmap, Block, BlockKind},
    object::{
        Elements, Header, MAX_SMALL_BYTES, Object, Role, Scan, Slot, TypeInfo, Visitor, WeakRef, WeakSlot, WeakTable,
    },
    platform::{Address, LINE_BYTES, fallible::TryPush, outlined::Outlined},
    sizing::Marked,
};
use std::{mem, ops::Range};

/// One worker's state. The alignment keeps workers off each other's cache lines.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Marker {
    work: Outlined<WorkList>,
    overflow: RemarkBlocks,
    findings: Outlined<Findings>,
    discovered: Discovered,
    marked: Marked,
    /// The part of what the team marked that weak tables have let go of since.
    unmarked: Marked,
    /// Those that may be sparse. One for which there is no memory here waits for the next cycle.
    weak_tables: Vec<Object>,
    /// How many of those are known to be in order, each once.
    sorted_tables: usize,
    scanned: usize,
    is_in_slices: bool,
    /// Whether other workers are running.
    is_parallel: bool,
    /// Whether it makes the entries for cells outside the heap again, or only counts them.
    is_refresh: bool,
}

/// Runs `$body` with the [`Marking`] that suits `$marker`.
macro_rules! with_marking {
    ($marker:expr, |$marking:ident| $body:expr) => {
        if $marker.is_in_slices {
            let $marking = Marking::<true, true>::of($marker);
            $body
        } else if HAS_THREADS && $marker.is_parallel {
            let $marking = Marking::<false, true>::of($marker);
            $body
        } else {
            let $marking = Marking::<false, false>::of($marker);
            $body
        }
    };
}

impl Marker {
    #[inline(never)]
    fn new() -> Self {
        Self::default()
    }

    /// Lists an object that this worker has marked.
    #[inline(always)]
    fn push(&mut self, object: Object) {
        if self.work.objects.has_room() {
            _ = self.work.objects.push(Grey::old(object));
        } else {
            self.push_or_overflow(object);
        }
    }

    #[cold]
    #[inline(never)]
    fn push_or_overflow(&mut self, object: Object) {
        if self.work.objects.push(Grey::old(object)).is_err() {
            // A rescan cannot tell which objects are new to it, so they are counted now.
            self.marked.objects += 1;
            // SAFETY: this worker marked the object, so no other is scanning it.
            unsafe { self.add_to_marked(object, object.header()) };
            self.overflow.add(Block::of(object));
        }
    }

    /// # Safety
    /// This worker [may touch](super#who-may-touch-an-object) the object.
    #[inline(always)]
    unsafe fn add_to_marked(&mut self, object: Object, header: Header) {
        let bytes = object.bytes(header);
        self.marked.bytes += bytes;
        self.discovered.note_if_awaited(object, header);
        if header.info().needs_drop() {
            // SAFETY: a marked object is whole, and nothing else is using this one.
            let owned = unsafe { object.owned_bytes() };
            self.marked.owned = self.marked.owned.saturating_add(owned);
            if bytes > MAX_SMALL_BYTES {
                self.marked.owned_by_large = self.marked.owned_by_large.saturating_add(owned);
            }
        }
    }
}

impl Hire for Marker {
    fn hire(&self) -> Self {
        let mut other = Self::new();
        (other.is_in_slices, other.is_refresh) = (self.is_in_slices, self.is_refresh);
        other
    }
}

impl Worker for Marker {
    fn work(&mut self) -> &mut WorkList {
        &mut self.work
    }

    unsafe fn run(&mut self, fuel: usize, is_parallel: bool) {
        self.is_parallel = is_parallel;
        // SAFETY: the world is stopped, and the loop is compiled for the company that this worker has.
        with_marking!(self, |marking| unsafe { marking.run(fuel) });
        self.is_parallel = false;
    }

    fn take_scanned(&mut self) -> usize {
        mem::take(&mut self.scanned)
    }

    fn take_overflowed(&mut self) -> Option<Block> {
        self.overflow.pop()
    }

    unsafe fn rescan(&mut self, block: Block) {
        for object in Bitmap::Marks.objects(block) {
            // SAFETY: no other worker is running. If the object is in this one's list, it is only scanned twice.
            unsafe { self.scan_out_of_line(object, object.info(), true) };
            self.scanned += 1;
        }
    }
}

impl Reachability for Marker {
    const IS_MAJOR: bool = true;

    fn discovered(&mut self) -> &mut Discovered {
        &mut self.discovered
    }

    fn reached(object: Object) -> Option<Object> {
        outlives_marking(object).then_some(object)
    }

    #[inline]
    fn keep(&mut self, cell: WeakRef<'_>) {
        self.findings.holder = cell.holder().address();
        with_marking!(self, |marking| cell.keep(marking));
    }

    fn discard(&mut self, entry: Object, table: &mut WeakTable) {
        table.lower_peak();
        self.unmark(entry);
    }
}

/// Whether a marking that is complete counts `object` as alive. It judges no young one.
pub(crate) fn outlives_marking(object: Object) -> bool {
    Bitmap::Marks.contains(object) || !Block::of(object).kind().is_old()
}

/// Old objects that a worker of a minor collection has marked, for the marker to scan.
#[derive(Default)]
pub(super) struct Shaded {
    objects: Stack<Object>,
    overflow: RemarkBlocks,
    /// What overflowed, without what it owns, as another worker may be scanning it.
    overflowed: Marked,
}

impl Shaded {
    #[inline(always)]
    pub(super) fn push(&mut self, object: Object) {
        if self.objects.push(object).is_err() {
            self.add_overflow(object);
        }
    }

    #[cold]
    fn add_overflow(&mut self, object: Object) {
        self.overflowed += Marked { objects: 1, bytes: object.bytes(object.header()), ..Marked::default() };
        self.overflow.add(Block::of(object));
    }
}

/// A marker whose loop is compiled for one sort of cycle, and for running alone or in `PARALLEL` with others.
/// Slices seldom have company, so their one variant looks that up.
#[repr(transparent)]
struct Marking<const IN_SLICES: bool, const PARALLEL: bool>(Marker);

impl<const IN_SLICES: bool, const PARALLEL: bool> Marking<IN_SLICES, PARALLEL> {
    #[inline(always)]
    fn of(marker: &mut Marker) -> &mut Self {
        // SAFETY: the wrapper is transparent.
        unsafe { &mut *(&raw mut *marker).cast() }
    }

    /// # Safety
    /// As for [`Worker::run`].
    #[inline(never)]
    unsafe fn run(&mut self, fuel: usize) {
        let [room, other_room] = &mut [PrefetchQueue::ROOM; 2];
        let (mut waiting, mut with_buffers) = (PrefetchQueue::new(room), PrefetchQueue::new(other_room));
        let mut max_objects = fuel;
        // SAFETY: all that is scanned here came from this worker's list, and marking moves nothing.
        unsafe {
            loop {
                let object = if waiting.added() < max_objects
                    && let Some(grey) = self.0.work.objects.pop()
                {
                    grey.object().prefetch();
                    grey.object().address().prefetch_ahead(LINE_BYTES);
                    let Some(oldest) = waiting.exchange(grey.object()) else { continue };
                    oldest
                } else if let Some(oldest) = waiting.pop() {
                    oldest
                } else if waiting.added() < max_objects
                    && let Some(piece) = self.0.work.pop_piece()
                {
                    max_objects = max_objects.saturating_sub(piece.cost());
                    self.0.scanned += piece.cost();
                    self.0.scan_slice(piece);
                    continue;
                } else if let Some(object) = with_buffers.pop() {
                    self.blacken(object, None);
                    continue;
                } else {
                    break;
                };
                let header = object.header_unchecked();
                if header.is_plain() && header.info().simple_bytes != 0 {
                    self.blacken_simple(object, header.info());
                } else {
                    self.blacken(object, Some(&mut with_buffers));
                }
            }
        }
        self.0.scanned += waiting.added();
        self.0.marked.objects += waiting.added();
    }

    /// # Safety
    /// The object came from this worker's list. Its header is plain, and `info` has `simple_bytes`.
    #[inline(always)]
    unsafe fn blacken_simple(&mut self, object: Object, info: &'static TypeInfo) {
        self.0.marked.bytes += info.simple_bytes;
        // SAFETY: a type with `simple_bytes` has no elements.
        unsafe {
            if IN_SLICES {
                self.0.findings.holder = object.address();
            }
            if matches!(info.scan, Scan::Never | Scan::Bitmap) {
                self.scan_bitmap(object.address(), info.pointers.bits());
            } else if info.scan == Scan::Packed {
                self.scan_mapped(object.address(), info.pointers);
            } else {
                self.0.findings.holder = object.address();
                self.scan_traced(object.address(), info, true);
            }
        }
    }

    /// Scans any object. One whose pointers may be in a buffer first waits in `with_buffers`, while that is fetched.
    ///
    /// # Safety
    /// The object and those in the queue came from this worker's list.
    #[inline(never)]
    unsafe fn blacken(&mut self, mut object: Object, with_buffers: Option<&mut PrefetchQueue<'_, Object>>) {
        // SAFETY: an object from this worker's list is its alone, and marking moves nothing.
        unsafe {
            let info = object.header_unchecked().info();
            if info.may_own_pointers()
                && let Some(with_buffers) = with_buffers
            {
                object.prefetch_buffers(info);
                let Some(oldest) = with_buffers.exchange(object) else { return };
                object = oldest;
            }
            let header = object.header_unchecked();
            self.0.add_to_marked(object, header);
            self.scan_object(object, header.info(), true);
        }
    }
}

// SAFETY: it returns each target as it is.
unsafe impl<const IN_SLICES: bool, const PARALLEL: bool> Visitor for Marking<IN_SLICES, PARALLEL> {
    #[inline(always)]
    fn visit(&mut self, target: Object) -> Object {
        if IN_SLICES {
            if Block::of(target).kind() != BlockKind::Old {
                return target;
            }
            self.0.findings.note_if_in_collection_set(Block::of(target));
        }
        let is_parallel = HAS_THREADS && PARALLEL && (!IN_SLICES || self.0.is_parallel);
        let is_new = Bitmap::Marks.insert_racing(target, is_parallel);
        if !is_parallel && self.0.work.objects.has_room() {
            // In a graph the answer is late and cannot be guessed, and a branch would wait for it.
            self.0.work.objects.push_if(is_new, Grey::old(target));
        } else if is_new {
            self.0.push(target);
        }
        target
    }

    #[inline(always)]
    fn erased(&mut self) -> &mut dyn Visitor {
        &mut self.0
    }

    fn visit_outside_cell(&mut self, cell: Range<Address>) {
        self.0.visit_outside_cell(cell);
    }
}

impl<const IN_SLICES: bool, const PARALLEL: bool> Scanner for Marking<IN_SLICES, PARALLEL> {
    #[inline(always)]
    fn outlined(&mut self) -> &mut impl Scanner {
        &mut self.0
    }

    #[inline(always)]
    fn work(&mut self) -> &mut WorkList {
        &mut self.0.work
    }

    #[inline(always)]
    fn findings(&mut self) -> &mut Findings {
        &mut self.0.findings
    }
}

// SAFETY: it returns each target as it is.
unsafe impl Visitor for Marker {
    #[inline(never)]
    fn visit(&mut self, target: Object) -> Object {
        with_marking!(self, |marking| marking.visit(target))
    }

    fn visit_slots(&mut self, slots: &[Slot]) {
        with_marking!(self, |marking| slots.iter().for_each(|slot| _ = marking.visit(slot.target())));
    }

    fn visit_outside_cell(&mut self, cell: Range<Address>) {
        if self.is_refresh { self.findings.note_off_heap(cell) } else { self.findings.count_off_heap(cell) }
    }

    fn visit_weak(&mut self, cell: WeakRef<'_>) {
        // The next minor collection judges a young key, and marks what it keeps. It lists the cell
        // for that, so the marker must not.
        let is_judged = |&key: &Object| !self.is_in_slices || Block::of(key).kind() == BlockKind::Old;
        let Some(key) = cell.key().filter(is_judged) else { return };
        // A bridge hears of every cell, to learn that an object is reachable again.
        if cell.role != Role::Bridge && Bitmap::Marks.contains(key) {
            cell.keep(self);
        } else {
            self.discovered.cells.push(cell);
        }
    }

    fn visit_entry(&mut self, slot: &WeakSlot) {
        with_marking!(self, |marking| slot.keep(marking));
    }

    fn note_weak_table(&mut self, table: Object) {
        _ = self.weak_tables.try_push(table);
    }
}

/// Only the methods with a loop over pointers are worth a variant each.
impl Scanner for Marker {
    fn work(&mut self) -> &mut WorkList {
        &mut self.work
    }

    fn findings(&mut self) -> &mut Findings {
        &mut self.findings
    }

    unsafe fn scan_value(&mut self, value: Address, info: &'static TypeInfo, is_old: bool) {
        // SAFETY: it has the same contract.
        with_marking!(self, |marking| unsafe { marking.scan_value(value, info, is_old) });
    }

    unsafe fn scan_elements(&mut self, first: Address, len: usize, elements: Elements, is_old: bool) {
        // SAFETY: it has the same contract.
        with_marking!(self, |marking| unsafe { marking.scan_elements(first, len, elements, is_old) });
    }
}
