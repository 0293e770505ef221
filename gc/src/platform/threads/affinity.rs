//! The cores of a Linux process. Only threads have an affinity, so these are all that any of its threads has.

use crate::platform::process::cgroup::Limits;
use libc::{CPU_COUNT, CPU_ISSET, CPU_SET, CPU_SETSIZE, cpu_set_t, pid_t};
use std::{
    ffi::CStr,
    mem,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// The cores' worth of time that the process may use. A forked child keeps it, and so need not read it in a pause.
static QUOTA: AtomicUsize = AtomicUsize::new(usize::MAX);

struct Cores(cpu_set_t);

impl Cores {
    /// Zero stands for the calling thread. The set is empty if the thread has ended, or if the
    /// machine has more cores than a set can hold.
    #[inline(never)]
    fn of_thread(thread: pid_t) -> Self {
        // SAFETY: a set is plain bits, and the call writes no more than its size.
        unsafe {
            let mut set = mem::zeroed();
            libc::sched_getaffinity(thread, size_of::<cpu_set_t>(), &mut set);
            Self(set)
        }
    }

    fn of_process() -> Self {
        let mut all = Self::of_thread(0);
        // SAFETY: `sysconf` has no preconditions.
        let online = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_CONF) }.max(2) as usize;
        if all.count() < online {
            // The main thread comes first, as `/proc` may be missing.
            all.add(&Self::of_thread(std::process::id() as pid_t));
            for_each_thread(|thread| all.add(&Self::of_thread(thread)));
        }
        all
    }

    #[inline(never)]
    fn add(&mut self, other: &Self) {
        // SAFETY: each index is below the size of a set.
        unsafe {
            for core in (0..CPU_SETSIZE as usize).filter(|&core| CPU_ISSET(core, &other.0)) {
                CPU_SET(core, &mut self.0);
            }
        }
    }

    /// An empty set was not read, and so stands for all the cores that are online.
    #[inline(never)]
    fn count(&self) -> usize {
        // SAFETY: it only reads the set.
        match unsafe { CPU_COUNT(&self.0) } {
            // SAFETY: `sysconf` has no preconditions.
            0 => unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }.max(1) as usize,
            count => count as usize,
        }
    }
}

/// Unlike `fs::read_dir`, it does nothing if there is no memory.
fn for_each_thread(mut visit: impl FnMut(pid_t)) {
    // SAFETY: the stream is open until the end, and an entry's name is a C string until the next is read.
    unsafe {
        let tasks = libc::opendir(c"/proc/self/task".as_ptr());
        if tasks.is_null() {
            return;
        }
        while let entry = libc::readdir(tasks)
            && !entry.is_null()
        {
            let name = CStr::from_ptr((&raw const (*entry).d_name).cast());
            name.to_str().ok().and_then(|name| name.parse().ok()).map(&mut visit);
        }
        libc::closedir(tasks);
    }
}

/// Comes before [`cores`], which a collection calls, as this allocates.
pub(crate) fn prepare_to_count() {
    QUOTA.store(Limits::get().cores.unwrap_or(usize::MAX), Relaxed);
}

/// How many threads of this process can run at once. std's count would be that of the thread that asks.
pub(crate) fn cores() -> usize {
    Cores::of_process().count().min(QUOTA.load(Relaxed))
}

/// Lets the calling thread run on all of the process's cores.
pub(super) fn use_cores_of_process() {
    // SAFETY: the call only reads the set. If it fails, the thread keeps the cores that it has.
    unsafe { libc::sched_setaffinity(0, size_of::<cpu_set_t>(), &Cores::of_process().0) };
}
