//! What `run.mjs` calls before each test on `wasm32-unknown-unknown`.

use std::panic;

#[link(wasm_import_module = "runner")]
unsafe extern "C" {
    fn print(text: *const u8, len: usize);
}

/// Has the message of a panic reach the runner.
#[unsafe(no_mangle)]
extern "C" fn set_up() {
    panic::set_hook(Box::new(|info| {
        let message = info.to_string();
        // SAFETY: the runner only reads these bytes.
        unsafe { print(message.as_ptr(), message.len()) }
    }));
}
