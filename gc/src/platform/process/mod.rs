//! What the whole process uses, and what it may use.
//!
//! Only making a gauge, or reading the cgroup's limits, allocates. A gauge reads `None` where the system does not tell.

#[cfg(all(any(target_os = "linux", target_os = "android"), not(miri)))]
pub(super) mod cgroup;
#[cfg_attr(all(unix, not(any(miri, target_os = "emscripten"))), path = "descriptors.rs")]
#[cfg_attr(any(miri, target_os = "emscripten", not(unix)), path = "no_descriptors.rs")]
mod descriptors;
#[cfg_attr(all(any(target_os = "linux", target_os = "android"), not(miri)), path = "linux.rs")]
#[cfg_attr(all(target_os = "macos", not(miri)), path = "macos.rs")]
#[cfg_attr(all(windows, not(miri)), path = "windows.rs")]
#[cfg_attr(
    any(miri, not(any(target_os = "linux", target_os = "android", target_os = "macos", windows))),
    path = "portable.rs"
)]
mod memory;

pub(crate) use descriptors::DescriptorGauge;
pub(crate) use memory::MemoryGauge;

/// Whether a gauge may ever read anything.
pub(crate) const HAS_GAUGES: bool = !cfg!(target_family = "wasm");

/// How much of something is in use, and how much may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quota {
    pub(crate) used: usize,
    pub(crate) limit: usize,
}

impl Quota {
    pub(crate) fn left(self) -> usize {
        self.limit.saturating_sub(self.used)
    }
}

/// The process's memory, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProcessMemory {
    /// The memory that is the process's own, without the files that it maps.
    pub(crate) footprint: usize,
    /// The limit that it is nearest to, if it has any.
    pub(crate) quota: Option<Quota>,
}
