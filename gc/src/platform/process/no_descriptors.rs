//! For systems with no limit on open files that can be read. Windows allows a process millions of handles.

use super::Quota;

pub(crate) struct DescriptorGauge;

impl DescriptorGauge {
    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn read(&mut self) -> Option<Quota> {
        None
    }

    pub(crate) fn forget(&mut self) {}
}
