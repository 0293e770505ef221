//! How many file descriptors are open, estimated from evenly spaced samples.
//!
//! It only asks for descriptors' flags, which the program cannot notice. Opening one would take it
//! from the program, closing a duplicate would drop the program's POSIX locks, and `poll` consumes
//! the events of some files.

use super::Quota;
use std::{ffi::c_int, mem::MaybeUninit};

/// How many descriptors a count asks about, in each range that it tries.
const SAMPLES: usize = 32;

/// The range that a count tries first. It doubles while it is nearly full, up to the limit.
const FIRST_RANGE: usize = 1024;

/// A count is used this many times at most, as it does not show that descriptors were closed.
const MAX_REUSES: u32 = 64;

pub(crate) struct DescriptorGauge {
    last: Option<Count>,
    reuses: u32,
}

#[derive(Clone, Copy)]
struct Count {
    open: Quota,
    /// The lowest samples that were free. A new descriptor gets the lowest free number, so few can have
    /// been opened while these are free. One alone could be passed over while it was open for a moment.
    sentinels: [Option<usize>; 2],
}

impl DescriptorGauge {
    pub(crate) fn new() -> Self {
        Self { last: None, reuses: 0 }
    }

    #[inline(never)]
    pub(crate) fn read(&mut self) -> Option<Quota> {
        self.reuses += 1;
        let is_outdated = |count: Count| count.sentinels.into_iter().flatten().any(is_open);
        if self.reuses > MAX_REUSES || self.last.is_none_or(is_outdated) {
            let limit = soft_limit(libc::RLIMIT_NOFILE as _).unwrap_or(usize::MAX).min(c_int::MAX as usize);
            *self = Self { last: Some(count(limit, is_open)), reuses: 0 };
        }
        self.last.map(|count| count.open)
    }

    /// Makes the next reading a new count, for when descriptors may have been closed.
    pub(crate) fn forget(&mut self) {
        self.last = None;
    }
}

fn count(limit: usize, is_open: impl Fn(usize) -> bool) -> Count {
    let mut range = FIRST_RANGE.min(limit);
    loop {
        let step = range.div_ceil(SAMPLES).max(1);
        let mut free = (step / 2..range).step_by(step).filter(|&sample| !is_open(sample));
        let sentinels = [free.next(), free.next()];
        let used = range.saturating_sub((sentinels.iter().flatten().count() + free.count()) * step);
        if range == limit || used <= range - range / 4 {
            return Count { open: Quota { used, limit }, sentinels };
        }
        range = range.saturating_mul(2).min(limit);
    }
}

fn is_open(descriptor: usize) -> bool {
    // SAFETY: `F_GETFD` takes any number, and neither uses nor changes the file.
    unsafe { libc::fcntl(descriptor as c_int, libc::F_GETFD) != -1 }
}

pub(super) fn soft_limit(resource: c_int) -> Option<usize> {
    let mut limits = MaybeUninit::<libc::rlimit>::uninit();
    // SAFETY: a call that succeeds fills the buffer.
    let limits = unsafe { (libc::getrlimit(resource as _, limits.as_mut_ptr()) == 0).then(|| limits.assume_init())? };
    usize::try_from(limits.rlim_cur).ok().filter(|_| limits.rlim_cur != libc::RLIM_INFINITY)
}

#[cfg(test)]
mod tests {
    use super::count;

    #[test]
    fn a_count_is_close_whatever_the_limit_and_wherever_the_gap() {
        for (limit, open) in [(0, 0..0), (20, 0..7), (256, 0..200), (1024, 400..1000), (1 << 30, 0..50_000)] {
            let used = count(limit, |descriptor| open.contains(&descriptor)).open.used;
            assert!(used.abs_diff(open.len()) <= open.end / 16, "{used} for {open:?}");
        }
    }
}
