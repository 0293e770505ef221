//! What keeps `Debug`, `Display` and `Serialize` from following pointers for ever.
//!
//! None of them passes any state down, so each has a [`Walk`] in a thread-local. A walk starts at the
//! outermost pointer or cell, and ends when that one returns or unwinds. Its heap cannot collect in
//! between, as the mutator is borrowed, so an address identifies an object. (A heap that a `fmt` enters can, and at
//! worst has a new object taken for one that is repeated.)
//!
//! Until something is left out, a walk knows only the path to where it is, and shared objects are
//! written each time. From then on a formatting walk also keeps the objects that it has finished, and
//! enters none twice.

use crate::{
    config::tunables::{UNCHECKED_WALK_BYTES, UNKNOWN_STACK_WALK_BYTES},
    object::{Object, stack},
    platform::{Address, stack_limit},
};
use std::{
    cell::RefCell,
    collections::HashMap,
    hash::{BuildHasherDefault, DefaultHasher},
    mem::ManuallyDrop,
};

/// The trait that is being walked. Each has its own walk, so that one can call another on the same object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Debug,
    Display,
    Serialize,
}

/// Why a walk does not go into something.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    /// The walk is inside it already.
    Cycle,
    /// It has been written since the walk first left something out.
    Repeated,
    TooDeep,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Object(Object),
    /// The size tells a cell from one that starts its content.
    Cell(Address, usize),
}

struct Walk {
    /// Why to stop at each place that is not to be entered.
    stops: HashMap<Place, Stop, BuildHasherDefault<DefaultHasher>>,
    steps: usize,
    pointers: usize,
    /// Where the stack was at the first step.
    start: Address,
    has_stopped: bool,
}

thread_local! {
    // It has no destructor, so it works while a thread exits. A walk frees its table when it ends.
    static WALKS: [RefCell<ManuallyDrop<Walk>>; 3] =
        const { [const { RefCell::new(ManuallyDrop::new(Walk::new())) }; 3] };
}

impl Purpose {
    fn with_walk<R>(self, body: impl FnOnce(&mut Walk) -> R) -> R {
        WALKS.with(|walks| body(&mut walks[self as usize].borrow_mut()))
    }

    /// Goes into `object`, unless that takes the walk through more than `max_pointers`.
    pub(crate) fn enter_object(self, object: Object, max_pointers: usize) -> Result<Step, Stop> {
        self.enter(Place::Object(object), max_pointers)
    }

    /// Goes into a cell. A walk that starts at a `&T` comes back to the cell before it repeats a pointer.
    pub(crate) fn enter_cell<T: ?Sized>(self, cell: &T) -> Result<Step, Stop> {
        self.enter(Place::Cell(Address::of(cell), size_of_val(cell)), usize::MAX)
    }

    /// Whether the walk has left something out.
    pub(crate) fn has_stopped(self) -> bool {
        self.with_walk(|walk| walk.has_stopped)
    }

    fn enter(self, place: Place, max_pointers: usize) -> Result<Step, Stop> {
        self.with_walk(|walk| {
            if walk.steps == 0 {
                walk.start = stack::position();
            }
            let is_too_deep = || walk.pointers >= max_pointers || is_short_of_stack(walk.start);
            if let Some(stop) = walk.stops.get(&place).copied().or_else(|| is_too_deep().then_some(Stop::TooDeep)) {
                // A serializer gets an error, and has nothing to make up for if it carries on.
                walk.has_stopped = self != Self::Serialize;
                return Err(stop);
            }
            walk.stops.insert(place, Stop::Cycle);
            walk.steps += 1;
            walk.pointers += usize::from(matches!(place, Place::Object(_)));
            Ok(Step { purpose: self, place })
        })
    }
}

impl Walk {
    const fn new() -> Self {
        let stops = HashMap::with_hasher(BuildHasherDefault::new());
        Self { stops, steps: 0, pointers: 0, start: Address(0), has_stopped: false }
    }
}

/// Whether a walk that began at `start` has used its share. Half of the stack is left for the writer, which for `{:#?}`
/// recurses as deep as the walk does.
#[inline]
pub(crate) fn is_short_of_stack(start: Address) -> bool {
    let used = start.0.abs_diff(stack::position().0);
    used > UNCHECKED_WALK_BYTES
        && used > stack_limit::room_below(start).map_or(UNKNOWN_STACK_WALK_BYTES, |room| room / 2)
}

/// The walk is inside a place until this is dropped.
#[must_use]
pub(crate) struct Step {
    purpose: Purpose,
    place: Place,
}

impl Step {
    /// Whether the walk is inside nothing else.
    #[cfg(all(feature = "serde", feature = "locks"))]
    pub(crate) fn is_outermost(&self) -> bool {
        self.purpose.with_walk(|walk| walk.steps == 1)
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        self.purpose.with_walk(|walk| {
            let is_object = matches!(self.place, Place::Object(_));
            walk.steps -= 1;
            walk.pointers -= usize::from(is_object);
            if walk.steps == 0 {
                *walk = Walk::new();
            } else if is_object && walk.has_stopped {
                walk.stops.insert(self.place, Stop::Repeated);
            } else {
                walk.stops.remove(&self.place);
            }
        });
    }
}
