//! Threads through `pthread_create`.

use std::{ffi::c_void, mem, ptr};

/// Starts a detached thread that runs `body` and takes no signals. Returns false if the system refuses.
pub(crate) fn start(stack_bytes: usize, body: fn()) -> bool {
    // SAFETY: each out-parameter is a local that is set up before it is read, and `run` gets the `fn()` it expects.
    unsafe {
        let (mut attributes, mut thread) = (mem::zeroed(), mem::zeroed());
        if libc::pthread_attr_init(&mut attributes) != 0 {
            return false;
        }
        libc::pthread_attr_setstacksize(&mut attributes, stack_bytes);
        libc::pthread_attr_setdetachstate(&mut attributes, libc::PTHREAD_CREATE_DETACHED);
        // The thread inherits this mask. If it set its own, a signal could reach it first.
        let (mut all, mut usual) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut usual);
        let has_started = libc::pthread_create(&mut thread, &attributes, run, body as *mut c_void) == 0;
        libc::pthread_sigmask(libc::SIG_SETMASK, &usual, ptr::null_mut());
        libc::pthread_attr_destroy(&mut attributes);
        has_started
    }
}

extern "C" fn run(body: *mut c_void) -> *mut c_void {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    // SAFETY: the name is a C string of under 16 bytes.
    let _ = unsafe { libc::prctl(libc::PR_SET_NAME, c"tenure-worker".as_ptr()) };
    #[cfg(target_os = "linux")]
    super::affinity::use_cores_of_process();
    // SAFETY: `start` passed a `fn()`.
    let body = unsafe { mem::transmute::<*mut c_void, fn()>(body) };
    body();
    ptr::null_mut()
}
