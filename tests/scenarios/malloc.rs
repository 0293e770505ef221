//! A global allocator that counts each thread's use of it, and can refuse a thread.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    ptr,
};

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
    static IS_REFUSING: Cell<bool> = const { Cell::new(false) };
    static REFUSALS: Cell<usize> = const { Cell::new(0) };
}

/// Runs `body`, and refuses all that this thread asks for meanwhile.
pub fn refusing<R>(body: impl FnOnce() -> R) -> R {
    IS_REFUSING.set(true);
    let result = body();
    IS_REFUSING.set(false);
    result
}

/// How often this thread has been refused.
pub fn refusals() -> usize {
    REFUSALS.get()
}

/// How often this thread has allocated or freed.
pub fn calls() -> usize {
    CALLS.get()
}

/// What this thread has allocated, less what it has freed.
pub fn bytes() -> isize {
    BYTES.get()
}

fn count(bytes: isize) {
    CALLS.set(CALLS.get() + 1);
    BYTES.set(BYTES.get().wrapping_add(bytes));
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does the work, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if IS_REFUSING.get() {
            REFUSALS.set(REFUSALS.get() + 1);
            return ptr::null_mut();
        }
        count(layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}
