//! Making do on WebAssembly, which has no unwinding, threads or processes, and under an emulator.

use std::{env, ffi::OsString, panic, thread};

/// Ends a test that cannot go on here. `wasm/run.mjs` knows the message, and counts the test as skipped.
pub(crate) fn require(what: &str, is_available: bool) {
    assert!(is_available, "this target has no {what}");
}

/// Runs `test` on a stack of `bytes`. WebAssembly has only the stack that the linker made.
pub fn with_stack(bytes: usize, test: impl FnOnce() + Send + 'static) {
    if cfg!(target_family = "wasm") {
        return test();
    }
    let thread = thread::Builder::new().stack_size(bytes).spawn(test).unwrap();
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
}

/// The program that emulates this one's processor. `.ci/targets` names it.
pub(crate) fn emulator() -> Option<OsString> {
    env::var_os("TENURE_TEST_EMULATOR")
}
