//! The system refuses memory, under `ulimit -v`.

use std::process::Command;

use crate::harness::{Outcome, file};

fn limited(mebibytes: usize) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!(r#"ulimit -c 0; ulimit -v {}; exec "$0" "$@""#, mebibytes << 10)]);
    command.arg(env!("CARGO_BIN_EXE_lox")).env("TENURE_OPTIONS", "");
    command
}

#[test]
fn running_out_is_a_runtime_error_under_any_limit() {
    let can_start = |&mebibytes: &usize| limited(mebibytes).arg("--version").output().unwrap().status.success();
    let least = (1..256).find(can_start).expect("it starts under some limit");
    for source in [
        r#"var text = "ab"; while (true) text = text + text;"#,
        "class Link { init(next) { this.next = next; } } var list; while (true) list = Link(list);",
        "fun wrap(inner) { fun get() { return inner; } return get; } var list; while (true) list = wrap(list);",
        "fun recurse() { recurse(); } recurse();",
        "fun recurse(depth) { fun get() { return depth; } recurse(depth + 1); } recurse(0);",
    ] {
        let script = file(source);
        for mebibytes in (least + 1..least + 28).step_by(3) {
            let Outcome { status, stderr, .. } = Outcome::of(limited(mebibytes).arg(script.path()));
            let is_explained =
                ["Out of memory. The system refused", "Stack overflow."].map(|text| stderr.starts_with(text));
            assert!(status == 70 && is_explained.contains(&true), "{mebibytes} MiB, {source}: {status}, {stderr}");
        }
    }
}
