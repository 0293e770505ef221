//! Where a save or a load has got to, what has stopped it, and the limits that both keep.

use super::error::{Error, ErrorKind, Fault, Place};
use crate::{object::stack, platform::Address, pointer::walk::is_short_of_stack, sizing::OutOfMemory};
use serde::{de, ser};
use std::{cell::Cell, fmt::Display};

/// An id has to fit in a pointer that is not linked yet, with an alignment of eight and a bit to spare.
pub(super) const MAX_OBJECTS: u32 = if usize::BITS < 64 { u32::MAX >> 4 } else { u32::MAX >> 1 };

/// How many [blank](super::codec::Form::is_blank) elements a file may have. Nothing else bounds their number.
const MAX_BLANK_ELEMENTS: usize = 1 << 20;

/// Says that the `Progress` has a fault. It takes the fault's place, as some formats' errors keep no message.
pub struct Stopped(());

impl Stopped {
    const MESSAGE: &str = "the graph has a fault";

    pub(super) fn in_reading<E: de::Error>(self) -> E {
        E::custom(Self::MESSAGE)
    }

    pub(super) fn in_writing<E: ser::Error>(self) -> E {
        E::custom(Self::MESSAGE)
    }
}

pub(super) struct Progress {
    pub(super) place: Cell<Option<Place>>,
    fault: Cell<Option<Box<Fault>>>,
    stack_start: Address,
    blank_elements: Cell<usize>,
}

impl Progress {
    pub(super) fn new() -> Self {
        let (place, fault, blank_elements) = Default::default();
        Self { place, fault, stack_start: stack::position(), blank_elements }
    }

    #[inline]
    pub(super) fn start_object(&self, object: u32, type_name: Option<fn() -> &'static str>) {
        self.place.set(Some(Place { object, type_name, field: None }));
    }

    /// Returns the field that it was in.
    #[inline]
    pub(super) fn set_field(&self, field: Option<&'static str>) -> Option<&'static str> {
        self.place.replace(self.place.get().map(|place| Place { field, ..place }))?.field
    }

    /// Notes a fault at the present place, unless there is an earlier one.
    #[cold]
    pub(super) fn fail(&self, kind: ErrorKind, message: impl Display) -> Stopped {
        let new = || Box::new(Fault { place: self.place.get(), kind, message: message.to_string() });
        self.fault.set(Some(self.fault.take().unwrap_or_else(new)));
        Stopped(())
    }

    pub(super) fn require_room<T>(&self, result: Result<T, OutOfMemory>) -> Result<T, Stopped> {
        result.map_err(|error| self.fail(ErrorKind::OutOfMemory, error))
    }

    /// Comes before each step into a value that could contain another of its type.
    #[inline]
    pub(super) fn require_stack(&self) -> Result<(), Stopped> {
        if is_short_of_stack(self.stack_start) {
            let message = "the value is nested so deeply that it took half of the stack: \
                           link its parts with `Gc` in place of `Box` or `Vec`, or use a thread with a bigger stack";
            return Err(self.fail(ErrorKind::Limit, message));
        }
        Ok(())
    }

    pub(super) fn count_blank_elements(&self, count: usize) -> Result<(), Stopped> {
        self.blank_elements.update(|total| total.saturating_add(count));
        if self.blank_elements.get() > MAX_BLANK_ELEMENTS {
            let message = format_args!("there are over {MAX_BLANK_ELEMENTS} elements that hold no data");
            return Err(self.fail(ErrorKind::Limit, message));
        }
        Ok(())
    }

    /// The id that a number stands for, unless it is too high.
    #[inline]
    pub(super) fn require_id(&self, number: u64) -> Result<u32, Stopped> {
        let id = u32::try_from(number).ok().filter(|&id| id <= MAX_OBJECTS);
        id.ok_or_else(|| self.fail(ErrorKind::Limit, format_args!("there are over {MAX_OBJECTS} objects")))
    }

    /// The outcome of a pass through the format. A fault counts even if the format has ignored it.
    pub(super) fn conclude<T, E>(&self, result: Result<T, E>) -> Result<T, Error<E>> {
        match self.fault.take() {
            Some(fault) => Err(Error::of_graph(*fault)),
            None => result.map_err(|error| Error::of_format(self.place.get(), error)),
        }
    }

    pub(super) fn error<E>(&self, _: Stopped) -> Error<E> {
        Error::of_graph(*self.fault.take().expect("only a fault makes a `Stopped`"))
    }
}
