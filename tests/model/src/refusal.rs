//! Which of this thread's requests for memory are to fail. It takes effect only in a program whose
//! global allocator asks [`grants_memory`].

use std::{cell::Cell, ops::Range, thread};

thread_local! {
    /// The number of the next request, and the first and the end of those to refuse.
    static PLAN: Cell<Option<(usize, usize, usize)>> = const { Cell::new(None) };
    static REFUSALS: Cell<u64> = const { Cell::new(0) };
}

/// Counts a request for memory, and says whether to grant it. It does not allocate.
pub fn grants_memory() -> bool {
    let Some((next, first, end)) = PLAN.get().filter(|_| !thread::panicking()) else { return true };
    PLAN.set(Some((next + 1, first, end)));
    let is_refused = (first..end).contains(&next);
    REFUSALS.set(REFUSALS.get() + u64::from(is_refused));
    !is_refused
}

/// Refuses the requests of `body` that have these numbers, and returns how many there were.
pub(crate) fn refusing(numbers: Range<usize>, body: impl FnOnce()) -> u64 {
    /// A panic must not leave the thread refusing.
    struct Relent;

    impl Drop for Relent {
        fn drop(&mut self) {
            PLAN.set(None);
        }
    }

    let _relent = Relent;
    PLAN.set(Some((0, numbers.start, numbers.end)));
    body();
    REFUSALS.take()
}

/// For the model's own bookkeeping within a safepoint.
pub(crate) fn granting(body: impl FnOnce()) {
    let plan = PLAN.take();
    body();
    PLAN.set(plan);
}
