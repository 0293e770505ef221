use std::fs;

use crate::harness::{HEAP_OPTIONS, Outcome, file, lox};

fn leak(requests: usize) -> String {
    include_str!("../../programs/leak.lox").replace("50000", &requests.to_string())
}

#[test]
fn the_leak_shows_in_every_report() {
    let folder = tempfile::tempdir().unwrap();
    let (chart, snapshot) = (folder.path().join("a.svg"), folder.path().join("a.heapsnapshot"));
    for options in HEAP_OPTIONS {
        let (mut command, program) = (lox(options), file(leak(7)));
        command.args(["--census", "--retainers", "Instance", "--chart"]).arg(&chart).arg("--snapshot").arg(&snapshot);
        let outcome = Outcome::of(command.arg(program.path()));
        assert_eq!((outcome.status, &*outcome.stdout), (0, "34650\n"));

        let counts = ["Instance", "{GcCell<UpvalueState>}"].map(|name| count(&outcome, name));
        assert_eq!(counts, [Some(15), Some(7)], "{outcome:?}");
        let list = "State.globals -> {Instance.fields -> [GcCell<Packed<Value>>]} (8 times)";
        assert!(outcome.stderr.contains(list), "{outcome:?}");
        for path in [&chart, &snapshot] {
            assert!(fs::read_to_string(path).unwrap().contains("Instance"));
            fs::remove_file(path).unwrap();
        }
    }
}

#[test]
fn a_program_that_ran_out_of_memory_is_profiled() {
    let outcome = Outcome::of(lox("").args(["--max-heap", "1M", "--census"]).arg(file(leak(1_000_000)).path()));
    assert_eq!(outcome.status, 70);
    assert!(outcome.stderr.starts_with("Out of memory.") && outcome.stderr.contains("  Instance\n"), "{outcome:?}");
}

#[test]
fn the_prompt_is_profiled_at_the_end_of_its_input() {
    let input = file("class A {}\nvar a = A();\n");
    let outcome = Outcome::of(lox("").args(["--retainers", "Instance"]).stdin(input.into_file()));
    assert!(outcome.stderr.ends_with(" -> State.globals -> Instance\n"), "{outcome:?}");
}

#[test]
fn an_unknown_type_is_named() {
    let outcome = Outcome::of(lox("").args(["--retainers", "Cat"]).arg(file("").path()));
    assert_eq!(outcome, Outcome::new(0, &[], &["No live object has the type \"Cat\". --census lists the types."]));
}

#[test]
fn a_report_that_cannot_be_written_is_status_74_and_spoils_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (chart, snapshot) = (folder.path().join("missing/a.svg"), folder.path().join("a.heapsnapshot"));
    let outcome = Outcome::of(lox("").arg("--chart").arg(&chart).arg("--snapshot").arg(&snapshot).arg(file("").path()));
    let message = format!("Could not write \"{}\": {}", chart.display(), fs::File::create(&chart).unwrap_err());
    assert_eq!(outcome, Outcome::new(74, &[], &[&message]));
    assert!(snapshot.exists());
}

/// The count in the row that ends with `name`.
fn count(outcome: &Outcome, name: &str) -> Option<u32> {
    let row = outcome.stderr.lines().find(|line| line.ends_with(&format!("  {name}")))?;
    row.split_whitespace().next()?.parse().ok()
}

#[test]
fn each_instruction_that_allocates_names_its_line() {
    let source = "class A {
        m() {} }
        class B < A {}
        var a = A();
        a.field = 1;
        var text = \"a\" + \"b\";
        var method = a.m;
        fun f() {}";
    for options in HEAP_OPTIONS {
        let outcome = Outcome::of(lox(options).args(["--lines", "--sample-interval", "0"]).arg(file(source).path()));
        assert!((1..=8).all(|line| count(&outcome, &format!("line {line}")).is_some()), "{outcome:?}");
        assert_eq!(count(&outcome, "line 7"), Some(1));
        assert_eq!(count(&outcome, "(estimated total)").unwrap(), count(&outcome, "(real total)").unwrap());
    }
}

#[test]
fn the_leaking_lines_show_in_every_report() {
    let folder = tempfile::tempdir().unwrap();
    let (chart, snapshot) = (folder.path().join("a.svg"), folder.path().join("a.heapsnapshot"));
    let (mut command, program) = (lox(""), file(leak(2000)));
    command.args(["--lines", "--sample-interval", "64", "--retainers", "Instance"]);
    let outcome = Outcome::of(command.arg("--chart").arg(&chart).arg("--snapshot").arg(&snapshot).arg(program.path()));
    let requests = count(&outcome, "line 38 retained by {GcCell<UpvalueState>}");
    assert!(requests.is_some_and(|count| (1600..2400).contains(&count)), "{outcome:?}");
    assert_eq!(count(&outcome, "line 33"), None, "the rows are garbage");
    assert!([chart, snapshot].iter().all(|path| fs::read_to_string(path).unwrap().contains("line 29")));
}

#[test]
fn the_prompts_compiler_is_not_charged_to_the_last_line() {
    let input = file("{\nvar a = \"a\" + \"b\";\n}\nvar constant = \"kept\";\n");
    let outcome = Outcome::of(lox("").args(["--lines", "--sample-interval", "0"]).stdin(input.into_file()));
    assert!(count(&outcome, "(no site)").is_some() && count(&outcome, "line 2").is_none(), "{outcome:?}");
}

#[test]
fn an_interval_needs_lines() {
    assert_eq!(Outcome::of(lox("").args(["--sample-interval", "1"]).arg(file("").path())).status, 64);
}
