//! The process's memory, as its commit charge.

use super::ProcessMemory;
use windows_sys::Win32::System::{
    ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS},
    Threading::GetCurrentProcess,
};

pub(crate) struct MemoryGauge;

impl MemoryGauge {
    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn read(&self) -> Option<ProcessMemory> {
        let mut counters = PROCESS_MEMORY_COUNTERS::default();
        let bytes = size_of_val(&counters) as u32;
        // SAFETY: the buffer has the size that is passed, and this process's handle is always valid.
        let is_read = unsafe { K32GetProcessMemoryInfo(GetCurrentProcess(), &mut counters, bytes) } != 0;
        is_read.then_some(ProcessMemory { footprint: counters.PagefileUsage, quota: None })
    }
}
