//! The profiler on `wasm32-unknown-unknown`, tested in the same way as in `tests/wasm/bare.rs`.

#![cfg(all(target_family = "wasm", target_os = "unknown"))]

#[path = "../../wasm/panic_hook.rs"]
mod panic_hook;

use tenure::profile::Timeline;
use tenure_tests::{Node, heap};

#[unsafe(no_mangle)]
extern "C" fn test_a_timeline_counts_its_samples() {
    heap("").enter(|mc| {
        let (mut timeline, _list) = (Timeline::new(), mc.root(Node::list(mc, 10)));
        (0..3).for_each(|_| assert_eq!(timeline.sample(mc).total().count, 10));
        assert!(timeline.samples().map(|(time, _)| time.as_secs()).eq(1..=3));
        let mut output = Vec::new();
        timeline.write_svg("A list", &mut output).unwrap();
        assert!(output.starts_with(b"<svg"));
        output.clear();
        mc.write_snapshot(&mut output).unwrap();
        assert!(output.starts_with(b"{\"snapshot\""));
    });
}
