//! The `tracing` span of each pause.

use std::sync::{Arc, Mutex};
use tenure_tests::{exact_heap, in_child};
use tracing_subscriber::fmt::format::FmtSpan;

#[test]
fn each_pause_has_a_span() {
    let test = || {
        let output = Arc::new(Mutex::new(Vec::new()));
        let lines = Arc::clone(&output);
        let writer = move || Lines(Arc::clone(&lines));
        let subscriber =
            tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_span_events(FmtSpan::CLOSE);
        tracing::subscriber::with_default(subscriber.with_ansi(false).with_writer(writer).finish(), || {
            exact_heap("").enter(|mc| mc.compact());
        });
        let output = String::from_utf8(output.lock().unwrap().clone()).unwrap();
        assert!(output.contains("collection{kind=major cause=requested number=1 bytes_copied=0"), "{output}");
        assert_eq!(output.lines().count(), 2);
    };
    // `tracing` turns a span off for the whole process if a thread without a subscriber comes to it first.
    if cfg!(target_family = "wasm") { test() } else { in_child("", test).assert_success() }
}

struct Lines(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
