//! Targets on which a copy does not look for others.

use super::registry::Link;

pub(super) const HAS_CONSTRUCTOR: bool = false;

pub(super) fn meeting_place() -> Option<&'static Link> {
    None
}
