//! The `tracing` span of each pause.

use std::{
    sync::{Arc, Barrier, Mutex},
    thread,
};
use tenure::{Mutator, Shared};
use tenure_tests::{exact_heap, exact_shared_heap, in_child};
use tracing_subscriber::fmt::format::FmtSpan;

#[test]
fn each_pause_has_a_span() {
    let test = || {
        let output = Lines::default();
        tracing::subscriber::with_default(output.subscriber(), || exact_heap("").enter(|mc| mc.compact()));
        let output = output.text();
        assert!(output.contains("collection{kind=major cause=requested number=1 bytes_copied=0"), "{output}");
        assert_eq!(output.lines().count(), 2);
    };
    // `tracing` turns a span off for the whole process if a thread without a subscriber comes to it first.
    if cfg!(target_family = "wasm") { test() } else { in_child("", test).assert_success() }
}

#[test]
fn threads_that_race_to_collect_leave_one_full_span_for_each_pause() {
    const THREADS: usize = 8;
    let test = || {
        let output = Lines::default();
        tracing::subscriber::set_global_default(output.subscriber()).unwrap();
        let (heap, all_inside) = (exact_shared_heap("nursery=256K"), Barrier::new(THREADS));
        let race = |mc: &mut Mutator<Shared>| {
            all_inside.wait();
            for round in 1..=300 {
                (0..64).for_each(|_| _ = mc.alloc([0u64; 32]));
                // Threads race both for a collection that is due and for one that they ask for.
                if round % 20 == 0 { mc.collect_minor() } else { mc.safepoint() }
            }
        };
        thread::scope(|scope| (0..THREADS).for_each(|_| _ = scope.spawn(|| heap.enter(race))));

        let number = |span: &str| -> u64 {
            for field in ["kind=", "cause=", "number=", "bytes_copied=", "bytes_promoted=", "used_bytes="] {
                assert!(span.contains(field), "{span}");
            }
            span.split_once("number=").unwrap().1.split(' ').next().unwrap().parse().unwrap()
        };
        let mut numbers = Vec::from_iter(output.text().lines().map(number));
        numbers.sort();
        let stats = heap.enter(|mc| mc.stats());
        let pauses = stats.minor_collections + stats.major_collections + stats.compactions;
        assert!(pauses > 100, "{stats}");
        assert_eq!(numbers, Vec::from_iter(1..=pauses));
    };
    in_child("", test).assert_success();
}

/// A line for each span that has closed.
#[derive(Clone, Default)]
struct Lines(Arc<Mutex<Vec<u8>>>);

impl Lines {
    fn subscriber(&self) -> impl tracing::Subscriber + Send + Sync + use<> {
        let lines = self.clone();
        let format = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_span_events(FmtSpan::CLOSE);
        format.with_ansi(false).with_writer(move || lines.clone()).finish()
    }

    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl std::io::Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
