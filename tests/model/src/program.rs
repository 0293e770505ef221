//! What a program can do. Every value is a valid program: numbers wrap around to what exists.
//!
//! `Arbitrary` picks variants evenly, so a step is as rare as it is deeply nested.

use crate::Settings;
use arbitrary::{Arbitrary, Unstructured};
use std::iter;

#[derive(Arbitrary, Clone, Debug)]
pub struct Program {
    pub settings: Settings,
    pub ending: Ending,
    #[arbitrary(with = remaining_steps)]
    pub steps: Vec<Step>,
}

/// A plain `Vec` may end before each element, so most changes to an input would cut its program short.
fn remaining_steps(bytes: &mut Unstructured) -> arbitrary::Result<Vec<Step>> {
    iter::from_fn(|| (!bytes.is_empty()).then(|| bytes.arbitrary())).collect()
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Ending {
    /// Drops the heap in whatever state it is, and then the roots.
    DropHeap,
    /// Collects, drops the roots, and collects again, which must leave nothing.
    EmptyHeap,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Step {
    Edit(Edit),
    /// Up to 31 edits that come from a seed, with a safepoint after every few.
    Burst {
        seed: u16,
        edits: u8,
        spacing: u8,
    },
    /// Up to 16 in a row.
    Safepoints(u8),
    CollectMinor,
    Rare(Rare),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Rare {
    Collect,
    Compact,
    /// Takes slices until whole cycles have run, if every safepoint is one.
    FinishCycles,
    /// Lets an old key of a weak map die, takes slices until a finalizer revives something, and compares all then.
    Revive(Path),
    /// Offers idle time, after reporting enough growth to make it worth using.
    Idle {
        microseconds: u8,
        rounds: u8,
    },
    /// Reports up to 7 MiB of growth, so that a small heap collects its old generation by itself.
    Grow(u8),
    /// Makes garbage with no safepoint, until the heap is full or the nursery is far overrun.
    Flood {
        then_collects_minor: bool,
    },
    /// Compares all that can be reached.
    Check,
    /// Leaves the heap, drops a root out there, and enters again.
    Leave {
        dropped_root: u8,
        changes_thread: bool,
        /// Whether the next stay is inside another heap, if the mode allows that and the thread stays the same.
        is_inside_another: bool,
    },
    Nest(Nest),
}

/// A step that enters a heap from inside the program's.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Nest {
    /// Enters the heap again, and makes up to 31 edits through both mutators, which ask in vain to collect.
    Again { seed: u16, edits: u8, asks_for_all: bool },
    /// Copies a pointer from inside another heap, which collects.
    Cover { from: Path, to: Place },
    /// Stores a pointer of another heap, sees that it is found, and takes it out again.
    Stray(Place),
}

/// A step that does not collect.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Edit {
    /// Stores a new object.
    Store {
        place: Place,
        recipe: Recipe,
    },
    /// Stores a new object that points to what was there, so that the graph grows.
    Insert {
        place: Place,
        recipe: Recipe,
    },
    /// Stores a pointer that stays where it was too.
    Copy {
        from: Path,
        to: Place,
    },
    /// Stores a pointer and clears its old slot, which can hide an object from a marker.
    Move {
        from: Place,
        to: Place,
    },
    Root(RootEdit),
    Weak(WeakEdit),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum RootEdit {
    Add {
        kind: RootKind,
        source: Source,
    },
    Set {
        root: u8,
        source: Source,
    },
    /// Moves a pointer out of its slot and into a root.
    Take {
        root: u8,
        from: Place,
    },
    /// Replaces a root by a copy of itself.
    Renew {
        root: u8,
    },
    Drop {
        root: u8,
    },
    Hash(Source),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum RootKind {
    Plain,
    /// Written through `get_ref`.
    Celled,
    /// Too big for its slot, and written through `get_mut`.
    Boxed,
    /// Has its cell in a `Vec`.
    Listed,
    Handle,
    Pin,
}

/// Each `table` is where the path leads if that is of the right kind, and else a rooted one.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum WeakEdit {
    StoreWeak {
        place: Place,
        target: Source,
    },
    Intern {
        table: Path,
        member: Source,
    },
    Associate {
        table: Path,
        key: Source,
        value: Source,
    },
    /// Makes an entry's value the key of the next, so that each is reached only through the last.
    Chain {
        table: Path,
        key: Source,
        length: u8,
    },
    Register {
        table: Path,
        object: Source,
        value: Option<Source>,
    },
    /// Pops up to three objects, and may revive the last for good.
    Pop {
        table: Path,
        count: u8,
        revived_at: Option<Place>,
    },
    Rare(RareWeakEdit),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum RareWeakEdit {
    AddWeakHandle(Source),
    Remove {
        kind: TableKind,
        table: Path,
        entry: u8,
    },
    /// Stores a new table in the graph, where it can die with entries in it.
    StoreTable {
        kind: TableKind,
        place: Place,
    },
    QueueAll {
        table: Path,
    },
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum TableKind {
    Set,
    Map,
    Queue,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Source {
    New(Recipe),
    Found(Path),
}

/// A walk from a root, which also follows weak references that are not cleared.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Path {
    pub root: u8,
    pub turns: u32,
}

impl Path {
    /// Up to seven choices of an edge.
    pub fn turns(self) -> impl Iterator<Item = usize> {
        let mut rng = fastrand::Rng::with_seed(self.turns.into());
        (0..self.turns % 8).map(move |_| rng.u16(..).into())
    }
}

/// A slot of the last object on a path that has any.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Place {
    pub path: Path,
    pub slot: u16,
    /// Which of its cell's methods writes it.
    pub method: u8,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Recipe {
    pub shape: Shape,
    size: u8,
    placement: u8,
    /// What all its slots start with.
    pub filler: Option<Path>,
}

impl Recipe {
    /// Enough elements of one word for a large object.
    pub const LARGE: usize = 2100;

    pub const fn of(shape: Shape, size: u8) -> Self {
        Self { shape, size, placement: 0, filler: None }
    }

    /// The elements of each array and buffer in the object.
    pub fn elements(self) -> usize {
        match usize::from(self.size) {
            size @ ..224 => size % 8,
            size @ ..250 => (size - 220) * 9,
            size => Self::LARGE + size,
        }
    }

    pub fn is_pinned(self) -> bool {
        self.placement >= 248
    }
}

/// `objects::shapes` gives each its type.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Shape {
    ZeroSized,
    PointerFree,
    Resource,
    Pair,
    Bitmap,
    FullBitmap,
    Cells,
    Locks,
    OnceCells,
    OnceLocks,
    Frozen,
    OverAligned,
    OverAlignedZeroSized,
    Medium,
    Large,
    Boxes,
    BoxedTraitObject,
    Buffers,
    GrowingBuffer,
    List,
    Maps,
    GcVec,
    ThinGcVec,
    Any,
    Closure,
    Text,
    ThinText,
    PointerFreeSlice,
    CellSlice,
    BitmapSlice,
    ThinSlice,
    Tail,
    Packed,
    PackedLocks,
    PackedGcVec,
    GcMap,
    ThinObject,
    BorrowingClosure,
}
