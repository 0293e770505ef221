//! Formatting through pointers and cells, with a marker wherever the [walk](super::walk) stops.

use super::walk::{Purpose, Step, Stop};
use crate::{
    config::tunables::{MAX_PRETTY_DEPTH, REPEATABLE_LEAF_BYTES},
    object::{Gc, Object, Scan},
};
use std::fmt;

/// Formats the target. It terminates on any graph, by printing a marker in place of what it leaves out.
///
/// | Marker | Stands for |
/// |---|---|
/// | `<cycle>` | An object or a cell that is already being printed. |
/// | `<too deep>` | Anything nested so deeply that formatting has used half of the free stack. With `{:#?}`, also anything more than 256 pointers deep. |
/// | `<repeated>` | An object that has been printed in full since the first marker. |
///
/// Until the first marker, an object is printed once for each pointer to it. After that marker, each object is printed
/// at most once more, so the rest of the output takes time linear in the size of the graph. Plain data of up to 256
/// bytes, such as a short `Gc<str>`, is always printed. These rules apply separately to each outermost pointer, such as
/// each element of a local `Vec<Gc<T>>`.
///
/// The size of the stack is known on Linux, Android, Windows and Apple's systems. Elsewhere, and in a stackful
/// coroutine, formatting uses up to 32 KiB of stack. A hand-written `fmt` that dereferences a `Gc`, instead of
/// formatting the `Gc` itself, bypasses these checks.
///
/// ```
/// use tenure::{Gc, GcOnceCell, Heap, Trace};
///
/// #[derive(Trace, Debug)]
/// struct Ring<'gc>(GcOnceCell<Gc<'gc, Ring<'gc>>>);
///
/// Heap::new().enter(|mc| {
///     let ring = mc.alloc(Ring(GcOnceCell::new()));
///     ring.0.get_or_init(|| ring);
///     assert_eq!(format!("{ring:?}"), "Ring(GcOnceCell(<cycle>))");
/// });
/// ```
impl<T: ?Sized + fmt::Debug> fmt::Debug for Gc<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let max_pointers = if f.alternate() { MAX_PRETTY_DEPTH } else { usize::MAX };
        match enter(Purpose::Debug, Self::object(*self), max_pointers) {
            Ok(_step) => (**self).fmt(f),
            Err(stop) => f.write_str(marker(stop)),
        }
    }
}

/// Formats the target. At a cycle or at great depth it prints the same markers as `Debug`, because returning an error
/// would make `to_string` panic.
impl<T: ?Sized + fmt::Display> fmt::Display for Gc<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match enter(Purpose::Display, Self::object(*self), usize::MAX) {
            Ok(_step) => (**self).fmt(f),
            Err(stop) => f.write_str(marker(stop)),
        }
    }
}

/// The `Debug` of a cell, which `show` gives.
pub(crate) fn debug_cell<T: ?Sized>(
    cell: &T,
    f: &mut fmt::Formatter<'_>,
    show: impl FnOnce(&mut fmt::Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    match Purpose::Debug.enter_cell(cell) {
        Ok(_step) => show(f),
        Err(stop) => f.write_str(marker(stop)),
    }
}

/// An object without pointers leads nowhere, so it takes a step only to keep it from being repeated at length.
fn enter(purpose: Purpose, object: Object, max_pointers: usize) -> Result<Option<Step>, Stop> {
    let info = object.info();
    if info.scan != Scan::Never {
        return purpose.enter_object(object, max_pointers).map(Some);
    }
    let bytes = info.size() + info.elements.map_or(0, |elements| elements.size * object.len(info));
    let is_short = !info.needs_drop() && bytes <= REPEATABLE_LEAF_BYTES;
    if is_short || !purpose.has_stopped() { Ok(None) } else { purpose.enter_object(object, usize::MAX).map(Some) }
}

fn marker(stop: Stop) -> &'static str {
    match stop {
        Stop::Cycle => "<cycle>",
        Stop::Repeated => "<repeated>",
        Stop::TooDeep => "<too deep>",
    }
}
