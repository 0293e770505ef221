//! The process's memory, from `/proc`.

use super::{ProcessMemory, Quota, cgroup, descriptors::soft_limit};
use std::{fs::File, io::Read};

pub(crate) struct MemoryGauge {
    cgroup_limit: Option<usize>,
}

impl MemoryGauge {
    pub(crate) fn new() -> Self {
        Self { cgroup_limit: cgroup::Limits::get().memory_bytes }
    }

    pub(crate) fn read(&self) -> Option<ProcessMemory> {
        // A descriptor that was kept open would describe the parent after a fork, and the program might close it.
        let mut text = [0; 160];
        let len = File::open("/proc/self/statm").ok()?.read(&mut text).ok()?;
        // SAFETY: `sysconf` has no preconditions.
        let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let mut fields = str::from_utf8(&text[..len]).ok()?.split(' ');
        let mut next = || Some(fields.next()?.parse::<usize>().ok()?.saturating_mul(page_bytes));
        let (mapped, resident, shared) = (next()?, next()?, next()?);
        let footprint = resident.saturating_sub(shared);
        let quotas = [(footprint, self.cgroup_limit), (mapped, soft_limit(libc::RLIMIT_AS as _))];
        let quotas = quotas.into_iter().filter_map(|(used, limit)| Some(Quota { used, limit: limit? }));
        Some(ProcessMemory { footprint, quota: quotas.min_by_key(|quota| quota.left()) })
    }
}
