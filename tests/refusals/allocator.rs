//! A global allocator that refuses when a test tells it to, on every thread but the harness's.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    ops::Range,
    ptr,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    thread,
};

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static REQUESTS: AtomicUsize = AtomicUsize::new(0);
static REFUSALS: AtomicUsize = AtomicUsize::new(0);
static FIRST_REFUSED: AtomicUsize = AtomicUsize::new(0);
static END_OF_REFUSED: AtomicUsize = AtomicUsize::new(0);

/// Every request.
pub const ALL: Range<usize> = 0..usize::MAX;

/// Chooses the requests that [`refusing`] refuses. They are numbered from now on, through all its calls.
pub fn plan(refused: Range<usize>) {
    FIRST_REFUSED.store(refused.start, SeqCst);
    END_OF_REFUSED.store(refused.end, SeqCst);
    REQUESTS.store(0, SeqCst);
    REFUSALS.store(0, SeqCst);
}

/// How many requests were refused since the last [`plan`].
pub fn refusals() -> usize {
    REFUSALS.load(SeqCst)
}

/// Follows the [`plan`] while `body` runs.
pub fn refusing<R>(body: impl FnOnce() -> R) -> R {
    IS_COUNTING.store(true, SeqCst);
    let result = body();
    IS_COUNTING.store(false, SeqCst);
    result
}

/// The harness's thread is the first to allocate, and may still do so after it has started the test.
fn is_harness() -> bool {
    static IS_FIRST: AtomicBool = AtomicBool::new(true);
    thread_local!(static IS_HARNESS: Cell<bool> = const { Cell::new(false) });
    if IS_FIRST.load(SeqCst) && IS_FIRST.swap(false, SeqCst) {
        IS_HARNESS.set(true);
    }
    IS_HARNESS.get()
}

fn grants() -> bool {
    // A test that fails needs memory to say why.
    let is_refused = !is_harness()
        && !thread::panicking()
        && IS_COUNTING.load(SeqCst)
        && (FIRST_REFUSED.load(SeqCst)..END_OF_REFUSED.load(SeqCst)).contains(&REQUESTS.fetch_add(1, SeqCst));
    if is_refused {
        REFUSALS.fetch_add(1, SeqCst);
    }
    !is_refused
}

struct Refusing;

// SAFETY: each request either fails or goes to the system's allocator. The provided `realloc` calls these two.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: this function has the same contract.
        if grants() { unsafe { System.alloc(layout) } } else { ptr::null_mut() }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: all memory came from the system's allocator.
        unsafe { System.dealloc(pointer, layout) }
    }
}
