//! Fits the tests to the target, and to the emulator that runs them.

use std::env;

fn main() {
    // A test cannot start a thread with a bigger stack on WebAssembly, so there the only stack is made big.
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "wasi") {
        println!("cargo::rustc-link-arg-tests=-zstack-size={}", 64 << 20);
    }

    println!("cargo::rustc-check-cfg=cfg(under_qemu)");
    if env::var("TENURE_TEST_EMULATOR").is_ok_and(|emulator| emulator.contains("qemu")) {
        println!("cargo::rustc-cfg=under_qemu");
    }
    println!("cargo::rerun-if-env-changed=TENURE_TEST_EMULATOR");
    println!("cargo::rerun-if-changed=build.rs");
}
