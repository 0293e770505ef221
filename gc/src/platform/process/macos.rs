//! The process's memory, as Activity Monitor shows it.

use super::ProcessMemory;
use std::mem::MaybeUninit;

pub(crate) struct MemoryGauge;

impl MemoryGauge {
    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn read(&self) -> Option<ProcessMemory> {
        let mut usage = MaybeUninit::<libc::rusage_info_v0>::uninit();
        // SAFETY: the buffer is of the version that is asked for, and a call that succeeds fills it.
        let usage = unsafe {
            let status = libc::proc_pid_rusage(libc::getpid(), libc::RUSAGE_INFO_V0, usage.as_mut_ptr().cast());
            (status == 0).then(|| usage.assume_init())?
        };
        Some(ProcessMemory { footprint: usage.ri_phys_footprint.try_into().ok()?, quota: None })
    }
}
