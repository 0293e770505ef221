//! A global allocator that refuses when the model says so.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    ptr,
};

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

struct Refusing;

// SAFETY: each request either fails or goes to the system's allocator. The provided `realloc` calls these two.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: this function has the same contract.
        if tenure_model::grants_memory() { unsafe { System.alloc(layout) } } else { ptr::null_mut() }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: all memory came from the system's allocator.
        unsafe { System.dealloc(pointer, layout) }
    }
}
