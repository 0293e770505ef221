//! This program's own `mmap`, `mprotect` and `pthread_create`, which the linker prefers to the C library's.
//!
//! `malloc` calls none of them by name, so it goes on working.

use libc::{c_int, c_void, off_t, pthread_attr_t, pthread_t};
use std::{
    mem,
    ops::Range,
    ptr,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

pub static MEMORY: Tap = Tap::new();
pub static THREADS: Tap = Tap::new();

/// Numbers one kind of request, and refuses some. It serves the whole process.
pub struct Tap(Mutex<State>);

struct State {
    /// `None` until a test takes over.
    refused: Option<Range<usize>>,
    is_shut: bool,
    requests: usize,
    refusals: usize,
}

impl Tap {
    const fn new() -> Self {
        Self(Mutex::new(State { refused: None, is_shut: false, requests: 0, refusals: 0 }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    /// Refuses the requests with these numbers. They are counted from the first call.
    pub fn refuse(&self, numbers: Range<usize>) {
        self.state().refused = Some(numbers);
    }

    pub fn grant_all(&self) {
        self.refuse(0..0);
    }

    /// Refuses every request while `body` runs, and counts none.
    pub fn shut_during<R>(&self, body: impl FnOnce() -> R) -> R {
        self.state().is_shut = true;
        let result = body();
        self.state().is_shut = false;
        result
    }

    pub fn requests(&self) -> usize {
        self.state().requests
    }

    pub fn refusals(&self) -> usize {
        self.state().refusals
    }

    /// Whether to grant a request, or `None` if no test cares.
    fn grants(&self) -> Option<bool> {
        let mut state = self.state();
        let is_refused = state.refused.as_ref()?.contains(&state.requests);
        if state.is_shut {
            return Some(false);
        }
        state.requests += 1;
        state.refusals += usize::from(is_refused);
        Some(!is_refused)
    }
}

/// An address in a region of its own, far from `malloc`'s, so that every mapping needs new tables.
/// One of more than a chunk crosses into the next region too.
fn fresh_region() -> *mut c_void {
    static NEXT_BOUNDARY: AtomicUsize = AtomicUsize::new(64 << 30);
    ptr::without_provenance_mut(NEXT_BOUNDARY.fetch_add(512 << 20, Relaxed) - (2 << 20))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mmap(
    address: *mut c_void,
    bytes: usize,
    access: c_int,
    flags: c_int,
    file: c_int,
    offset: off_t,
) -> *mut c_void {
    // std maps a signal stack for each thread, and aborts if it cannot.
    let is_the_heaps = address.is_null() && flags & (libc::MAP_ANON | libc::MAP_STACK) == libc::MAP_ANON;
    let address = match is_the_heaps.then(|| MEMORY.grants()).flatten() {
        None => address,
        Some(true) => fresh_region(),
        Some(false) => {
            // SAFETY: it is this thread's `errno`.
            unsafe { libc::__errno_location().write(libc::ENOMEM) };
            return libc::MAP_FAILED;
        }
    };
    // SAFETY: these are the caller's arguments, but for an address that is only a hint.
    unsafe { libc::mmap64(address, bytes, access, flags, file, offset) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mprotect(address: *mut c_void, bytes: usize, access: c_int) -> c_int {
    // Only write access is charged, and std takes access away for its guard pages.
    if access & libc::PROT_WRITE != 0 && MEMORY.grants() == Some(false) {
        // SAFETY: it is this thread's `errno`.
        unsafe { libc::__errno_location().write(libc::ENOMEM) };
        return -1;
    }
    // SAFETY: these are the caller's arguments.
    unsafe { libc::syscall(libc::SYS_mprotect, address, bytes, libc::c_long::from(access)) as c_int }
}

type Start = extern "C" fn(*mut c_void) -> *mut c_void;

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_create(
    thread: *mut pthread_t,
    attributes: *const pthread_attr_t,
    start: Start,
    argument: *mut c_void,
) -> c_int {
    type Create = unsafe extern "C" fn(*mut pthread_t, *const pthread_attr_t, Start, *mut c_void) -> c_int;

    if THREADS.grants() == Some(false) {
        return libc::EAGAIN;
    }
    // SAFETY: the C library's function has this signature, and gets the caller's arguments.
    unsafe {
        let create = mem::transmute::<*mut c_void, Create>(libc::dlsym(libc::RTLD_NEXT, c"pthread_create".as_ptr()));
        create(thread, attributes, start, argument)
    }
}
