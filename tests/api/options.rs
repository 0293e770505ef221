//! Options from the builder, from text and from the environment.

use std::time::Duration;
use tenure::{Heap, Stress};
use tenure_tests::{Node, exact_heap, in_child, panic_message};

fn nursery_bytes(heap: &Heap) -> usize {
    heap.enter(|mc| mc.stats().nursery_bytes)
}

fn error(options: &str) -> String {
    Heap::builder().ignore_env().options(options).build().unwrap_err().to_string()
}

#[test]
fn options_are_read_as_people_type_them() {
    let spellings = [
        "nursery=3M",
        "nursery=3MiB",
        "nursery = 3 mb",
        "NURSERY=3072k",
        "Nursery_Size=3145728",
        "nursery-size=3_145_728 B",
        " verify , nursery=3m, ",
        "verify nursery=3 MB workers = 2",
        "Force_Parallel=ON;nursery=3M\r\n",
        "\"nursery=3M\"",
        "nursery=1G,nursery=3.0M",
        "--nursery 3 MB --compaction never --force-parallel",
        "nursery: 3M, workers:2",
        "nursery=3M, Max_Pause = 1.5 S, stall warning=250 ms",
        "Max Heap = 1 GB, Compaction=Never, growth_factor=1.5, nursery=3M",
    ];
    for options in spellings {
        assert_eq!(nursery_bytes(&exact_heap(options)), 3 << 20, "{options}");
    }
}

#[test]
fn a_bad_option_is_named_with_the_valid_ones() {
    let cases = [
        ("nursary=4M", "no option `nursary`"),
        ("verify, colour", "no option `colour`"),
        ("nursery=4X", "`nursery` cannot be `4X`: it takes a size"),
        ("nursery=-4M", "cannot be `-4M`"),
        ("nursery=0", "cannot be `0`"),
        ("nursery=99999999999999999999G", "cannot be"),
        ("nursery", "`nursery` lacks a value"),
        ("workers=0", "from 1 to 256"),
        ("workers=257", "from 1 to 256"),
        ("workers=two", "cannot be `two`"),
        ("stress=always", "`minor`, `major`"),
        ("max-heap=64K", "at least `1M`"),
        ("max_heap=8M, nursery=16M", "`nursery` cannot be 16777216 bytes: `max-heap` is only 8388608"),
        ("growth-factor=1", "above 1"),
        ("growth-factor=NaN", "above 1"),
        ("compaction=often", "`never`, `auto` or `always`"),
        ("max-pause=2", "such as `2ms`"),
        ("max-pause=0s", "at least `50us`"),
        ("verify=maybe", "`on` or `off`"),
    ];
    for (options, problem) in cases {
        let message = error(options);
        assert!(message.contains(problem) && message.contains("the options are nursery, "), "{message}");
    }
    assert!(Heap::builder().workers(0).build().is_err() && Heap::builder().nursery_size(0).build().is_err());
}

#[test]
fn a_likely_slip_gets_advice() {
    let cases = [
        ("max-pause=2m", "`max-pause` cannot be `2m`", "`2ms`? For minutes, write `2min`"),
        ("max-pause = 1.5 M", "cannot be `1.5 M`", "did you mean `1.5ms`?"),
        ("max-pause=7", "cannot be `7`", "did you mean `7ms`?"),
        ("stall-warning=1", "cannot be `1`", "did you mean `1s`?"),
        ("nursery=8", "`nursery` cannot be `8`", "did you mean `8M`?"),
        ("nursery=0.5", "cannot be `0.5`", "did you mean `0.5M`?"),
        ("max-heap=512", "cannot be `512`", "did you mean `512M`?"),
        ("suggested-heap=8192", "cannot be `8192`", "did you mean `8192M`?"),
        ("max-heap=1,024M", "`max-heap` cannot be `1,024M`", "no commas"),
        ("verify,nursery=1,048,576,log", "`nursery` cannot be `1,048,576`", "no commas"),
        ("growth-factor=1,5", "cannot be `1,5`", "fraction follows a `.`"),
        ("max-pause=2,5ms", "cannot be `2,5ms`", "no commas"),
    ];
    for (options, problem, advice) in cases {
        let message = error(options);
        assert!(message.contains(problem) && message.contains(advice), "{message}");
    }
}

#[test]
fn an_odd_value_that_is_spelled_out_is_no_slip() {
    for (options, bytes) in [("nursery=4B", 4), ("nursery=4096", 4096), ("workers=1,nursery=1K,workers=2", 1024)] {
        assert_eq!(nursery_bytes(&exact_heap(options)), bytes, "{options}");
    }
    for options in ["max-pause=2min", "max-pause=1m 30s", "stall-warning=2m", "suggested-heap=0"] {
        assert!(Heap::builder().ignore_env().options(options).build().is_ok(), "{options}");
    }
    let builder = Heap::builder().ignore_env().nursery_size(4).suggested_heap(4).max_pause(Duration::from_secs(120));
    assert_eq!(nursery_bytes(&builder.build().unwrap()), 4);
}

#[test]
fn the_terms_of_a_time_are_added() {
    assert!(error("max-pause=20us 29µs999ns").contains("cannot be `49.999µs`"));
}

/// What a heap does with a fixed program, in the counters that the options bear on.
fn behavior(options: &str) -> impl PartialEq + std::fmt::Debug + use<> {
    exact_heap(options).enter(|mc| {
        let (nursery, is_stressed) = (mc.stats().nursery_bytes, mc.wants_safepoint());
        let mut pages = Vec::new();
        while pages.len() < 48
            && let Ok(page) = mc.try_alloc(Vec::<u8>::with_capacity(1 << 20))
        {
            pages.push(mc.root(page));
            mc.safepoint();
        }
        mc.collect();
        let stats = mc.stats();
        let counts = [stats.major_collections, stats.slices, stats.compactions, stats.parallel_collections];
        (nursery, is_stressed, pages.len(), counts, stats.objects_scanned_by_worker.len())
    })
}

#[test]
fn each_default_in_the_table_undoes_an_earlier_value() {
    let changes = [
        ("nursery", "1M"),
        ("max-heap", "16M"),
        ("suggested-heap", "1G"),
        ("growth-factor", "100"),
        ("compaction", "always"),
        ("max-pause", "1h"),
        ("workers", "9"),
        ("stress", "major"),
        ("force-parallel", "on"),
    ];
    // These show only on standard error or in a process of their own, so other tests turn them off.
    let mut unseen = vec!["repeatable", "log", "stall-warning", "verify"];
    let usual = behavior("");
    for row in include_str!("../../gc/src/config/options.md").lines().filter(|line| line.starts_with("| `")) {
        let cells = Vec::from_iter(row.split('|').map(|cell| cell.trim().trim_matches('`')));
        let (name, listed) = (cells[1].split('=').next().unwrap(), cells[2]);
        let change = changes.iter().find(|(changed, _)| *changed == name).map(|(_, value)| format!("{name}={value}"));
        match &change {
            Some(change) => assert_ne!(behavior(change), usual, "{change}"),
            None => assert_eq!(unseen.remove(0), name),
        }
        for default in [listed, "default"] {
            // A heap that goes by the clock would differ from run to run.
            let options = format!("{}, {name}={default}, repeatable", change.as_deref().unwrap_or(name));
            assert_eq!(behavior(&options), usual, "{options}");
        }
    }
    assert!(unseen.is_empty());
}

#[test]
fn a_programs_default_overrides_the_environment() {
    let run = in_child("max-heap=2M, nursery=1M, log", || {
        let has_room = |heap: Heap| heap.enter(|mc| mc.try_alloc_slice(vec![0u8; 4 << 20]).is_ok());
        assert!(!has_room(Heap::builder().options("log=off").build().unwrap()));
        for options in ["max-heap=none", "max-heap=OFF, nursery=8M", "max-heap=default"] {
            assert!(has_room(Heap::builder().options(options).build().unwrap()), "{options}");
        }
        let heap = Heap::builder().options("max-heap=none, nursery=auto, log=default").build().unwrap();
        assert_eq!(nursery_bytes(&heap), 256 << 10);
        heap.enter(|mc| mc.collect());
    });
    run.assert_success();
    assert_eq!(run.stderr, "");
}

#[test]
fn a_time_beyond_the_longest_is_an_error() {
    let max = u64::MAX;
    let times = [
        format!("{max}s1000ms"),
        format!("1000ms {max}s"),
        format!("{max}.5s 0.5s"),
        format!("{max}s 999999999ns 1ns"),
        format!("{max}s{max}s"),
        format!("{max}years"),
        format!("{max}0s"),
    ];
    for time in times {
        for name in ["max-pause", "stall-warning"] {
            assert!(error(&format!("{name}={time}")).contains(&format!("`{name}` cannot be `{time}`")));
        }
    }
}

#[test]
fn the_largest_values_give_a_heap_that_works() {
    let max = u64::MAX;
    let largest = [
        format!("max-pause={max}.999999999s"),
        format!("stall-warning={max}.999999999s"),
        format!("nursery={max}"),
        format!("max-heap={max}"),
        format!("suggested-heap={max}"),
        format!("growth-factor={:e}", f64::MAX),
    ];
    for choice in 0..1 << largest.len() {
        let chosen = largest.iter().enumerate().filter(|(index, _)| choice >> index & 1 == 1);
        let options = Vec::from_iter(chosen.map(|(_, option)| option.as_str())).join(",");
        let builder = Heap::builder().ignore_env().shared().options("repeatable, compaction=always").options(&options);
        builder.build().unwrap().enter(|mc| {
            let mut pages = Vec::new();
            for _ in 0..24 {
                pages.push(mc.root((mc.alloc_str("kept"), mc.alloc(Vec::<u8>::with_capacity(1 << 20)))));
                mc.safepoint();
            }
            mc.collect_for(Duration::MAX);
            mc.collect();
            assert!(pages.iter().all(|page| &*page.get(mc).0 == "kept"), "{options}");
        });
    }
}

#[test]
fn the_environment_fills_in_what_the_program_left_unset() {
    let run = in_child("nursery=1M,stress=major", || {
        assert_eq!(nursery_bytes(&Heap::new()), 1 << 20);
        let heap = Heap::builder().nursery_size(2 << 20).build().unwrap();
        assert_eq!(nursery_bytes(&heap), 2 << 20);
        assert!(heap.enter(|mc| mc.wants_safepoint()));
        assert!(!Heap::builder().options("stress=off").build().unwrap().enter(|mc| mc.wants_safepoint()));
        assert!(!Heap::builder().ignore_env().build().unwrap().enter(|mc| mc.wants_safepoint()));
    });
    run.assert_success();
}

#[test]
fn a_bad_environment_is_an_error_or_a_panic() {
    let run = in_child("turbo", || {
        let message = Heap::builder().build().unwrap_err().to_string();
        assert!(message.contains("TENURE_OPTIONS") && message.contains("`turbo`"));
        assert_eq!(panic_message(Heap::new), message);
        assert!(Heap::builder().ignore_env().sendable().build().is_ok());
    });
    run.assert_success();
}

#[test]
fn stress_collects_at_every_safepoint() {
    for (options, expected) in [("stress=minor", (4, 0)), ("stress=major", (0, 4)), ("stress=compact", (0, 4))] {
        exact_heap(options).enter(|mc| {
            for _ in 0..3 {
                assert!(mc.wants_safepoint());
                mc.safepoint();
            }
            assert_eq!((mc.stats().minor_collections, mc.stats().major_collections), expected);
        });
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs worker threads")]
fn force_parallel_shares_a_tiny_collection() {
    exact_heap("force-parallel").enter(|mc| {
        let _tree = mc.root(Node::tree(mc, 3));
        mc.collect_minor();
        assert_eq!(mc.stats().parallel_collections, 1);
    });
}

#[test]
fn log_prints_one_line_per_collection() {
    let run = in_child("log", || {
        Heap::new().enter(|mc| {
            mc.collect_minor();
            mc.collect();
        });
    });
    let lines: Vec<_> = run.stderr.lines().collect();
    assert!(
        matches!(lines[..], [minor, major] if minor.contains("#1 minor") && major.contains("#2 major")),
        "{lines:?}"
    );
}

#[test]
fn the_builder_has_a_method_for_each_switch() {
    let run = in_child("", || {
        let builder = Heap::builder().log(true).verify(true).repeatable(true).stress(Stress::Major);
        builder.build().unwrap().enter(|mc| mc.safepoint());
    });
    assert_eq!(run.stderr.lines().filter(|line| line.contains(" major (stress)")).count(), 2, "{}", run.stderr);
}

#[test]
fn a_builder_method_turns_off_a_switch_of_the_environment() {
    let silenced = in_child("log", || Heap::builder().log(false).build().unwrap().enter(|mc| mc.collect()));
    assert_eq!(silenced.stderr, "");
}
