//! Short pauses and slices.

/// The least `max_pause`. Below it, the fixed cost of a pause would be most of it.
pub(crate) const MIN_PAUSE: std::time::Duration = std::time::Duration::from_micros(50);

/// The part of `max_pause` that the nursery is sized for. More collects less often, and leaves less for marking.
pub(crate) const MINOR_PERCENT: u32 = 35;

/// `max_pause` is given up when the values that cannot be split take this percentage of it. Beyond
/// that, so little would fit beside them that the program would do nothing but rescan them.
pub(crate) const UNSPLIT_PERCENT: u32 = 50;

/// The part of its time after which a slice stops. The rest is for its last step, and for noise.
pub(crate) const SLICE_PERCENT: u32 = 70;

/// What a step of a slice, such as marking `BATCH_OBJECTS`, counts as where there is no clock. Less
/// makes fewer slices, which overrun on a slow machine.
pub(crate) const UNTIMED_STEP: std::time::Duration = std::time::Duration::from_micros(20);

/// Marking in slices starts when the old generation has had this much of its growth. Sooner would
/// save memory, and mark more often.
pub(crate) const START_PERCENT: usize = 100;

/// Pauses come often enough for it to have started by this much.
pub(crate) const LATEST_START_PERCENT: usize = 120;

/// Idle time is free, so marking starts in it after this much.
pub(crate) const IDLE_START_PERCENT: usize = 40;

/// Slices come often enough to end marking by this much of the growth.
pub(crate) const FINISH_PERCENT: usize = 140;

/// If they have not by this much, the rest is done in one pause.
pub(crate) const OUTRUN_PERCENT: usize = 180;

/// The live bytes in a batch of blocks that one slice empties, for each microsecond of the slice.
pub(crate) const BATCH_BYTES_PER_MICROSECOND: usize = 40;

/// A batch that more cards than this point into, for each microsecond of the slice, is left alone.
pub(crate) const BATCH_CARDS_PER_MICROSECOND: usize = 2;

/// Emptying a batch scans every root. It is left alone if they take more slots than this, for each microsecond of the slice.
pub(crate) const BATCH_ROOTS_PER_MICROSECOND: u128 = 100;

/// Under `max_pause`, eden is promoted in place while at most one young byte in this many dies. Less copies
/// less, and leaves more holes.
pub(crate) const IN_PLACE_YOUNG_DEATHS: usize = 10;

/// The last marking must also have found at most one byte dead for this many that were promoted. Less would
/// go on promoting objects that a second minor collection would have found dead.
pub(crate) const IN_PLACE_OLD_DEATHS: usize = 4;

/// The holes must also be at most one part in this many of the old blocks. It bounds the memory that not copying costs.
pub(crate) const IN_PLACE_HOLE_SHARE: usize = 32;

/// A smaller nursery says nothing about survival, as so much of it is what the program was just working on.
pub(crate) const MIN_SURVIVAL_SAMPLE_BYTES: usize = 128 << 10;

/// As `SERIAL_OBJECTS`, for such a promotion. Workers would set bits in the same words, with a locked instruction each.
pub(crate) const IN_PLACE_SERIAL_OBJECTS: usize = 1 << 18;

/// Under `max_pause`, a heap keeps this multiple of the blocks that recent pauses took for copies faulted in. More
/// covers a sharper rise in survival, and keeps more memory idle.
pub(crate) const COPY_RESERVE_MULTIPLE: usize = 2;

/// The most blocks that a thread faults in for that each time it takes one. It must replace the one that it took, and
/// add one for the copies. More catches up sooner, and holds up an allocation for longer.
pub(crate) const PREFAULT_STEP_BLOCKS: usize = 3;

/// The most that goes back to the system in a pause that must be short.
pub(crate) const HURRIED_SCAVENGE_BYTES: usize = 2 << 20;
