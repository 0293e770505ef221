//! Threads through `CreateThread`, which gives each the process's affinity.

use std::{ffi::c_void, mem, ptr};
use windows_sys::Win32::{
    Foundation::CloseHandle,
    System::Threading::{CreateThread, STACK_SIZE_PARAM_IS_A_RESERVATION},
};

/// Starts a detached thread that runs `body`. Returns false if the system refuses.
pub(crate) fn start(stack_bytes: usize, body: fn()) -> bool {
    let flags = STACK_SIZE_PARAM_IS_A_RESERVATION;
    // SAFETY: `run` gets the `fn()` that it expects, and the handle is closed once.
    unsafe {
        let thread = CreateThread(ptr::null(), stack_bytes, Some(run), body as *const c_void, flags, ptr::null_mut());
        !thread.is_null() && {
            CloseHandle(thread);
            true
        }
    }
}

extern "system" fn run(body: *mut c_void) -> u32 {
    // SAFETY: `start` passed a `fn()`.
    let body = unsafe { mem::transmute::<*mut c_void, fn()>(body) };
    body();
    0
}
