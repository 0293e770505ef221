//! For systems whose memory is not read.

use super::ProcessMemory;

pub(crate) struct MemoryGauge;

impl MemoryGauge {
    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn read(&self) -> Option<ProcessMemory> {
        None
    }
}
