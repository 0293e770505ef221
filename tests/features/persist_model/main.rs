//! Random graphs are saved and loaded, from whole files and from damaged ones.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` choose other graphs.

#![forbid(unsafe_code)]

mod checks;
mod damage;
#[allow(dead_code, reason = "the `persist` tests use the rest")]
#[path = "../persist/formats.rs"]
mod formats;
mod outline;
mod plan;
mod types;

use checks::{Files, MAX_ROOM, check_any_file, check_saved_file, verified};
use damage::damages;
use formats::{ALL, Format};
use outline::outline;
use plan::{Plan, plans};
use proptest::{
    collection::vec,
    option,
    prelude::{Strategy, any},
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};
use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    env, fs,
    path::PathBuf,
};
use tenure::{Heap, Mutator, persist::ErrorKind};
use types::Graph;

const SEED: u64 = 1;

#[test]
fn a_graph_comes_back_exactly_in_each_format() {
    check(100, (plans(60), any::<bool>()), |(plan, collects)| {
        verified().build().unwrap().enter(|mc| {
            let graph = mc.root(plan.build(mc));
            // It decides whether the weak pointers to garbage are cleared when they are saved.
            if collects {
                mc.collect();
            }
            let expected = outline(mc, graph.get_ref(mc)).lines;
            for format in ALL {
                check_saved_file(format, &format.write(graph.get_ref(mc)), &expected);
            }
        });
    });
}

#[test]
fn a_damaged_file_gives_an_error_or_a_sound_graph() {
    let outcomes = RefCell::new(HashMap::<_, u32>::new());
    let cases = (plans(24), select(&ALL), vec(damages(), 1..3), option::weighted(0.2, 0..MAX_ROOM));
    let is_usual_run = check(1000, cases, |(plan, format, damages, room)| {
        let mut file = saved(&plan, format);
        let is_text = matches!(format, Format::Json | Format::Ron);
        damages.into_iter().for_each(|(damage, place)| damage.apply(&mut file, place, is_text));
        // RON refuses some files before the loader is called.
        if format != Format::Ron || ron::Deserializer::from_bytes(&file).is_ok() {
            *outcomes.borrow_mut().entry(check_any_file(format, &file, room)).or_default() += 1;
        }
    });

    let outcomes = outcomes.into_inner();
    println!("{outcomes:?}");
    use ErrorKind::{Cycle, Mismatch, OutOfMemory, UnknownId, Version, WrongType};
    let errors = [ErrorKind::Format, Version, Mismatch, UnknownId, WrongType, Cycle, OutOfMemory];
    for outcome in errors.map(Err).into_iter().chain([Ok(())]) {
        assert!(outcomes.contains_key(&outcome) || !is_usual_run, "no file gave {outcome:?}");
    }
}

#[test]
fn a_whole_file_fails_only_for_lack_of_room() {
    check(100, (plans(60), select(&ALL), 0..MAX_ROOM), |(plan, format, room)| {
        let outcome = check_any_file(format, &saved(&plan, format), Some(room));
        assert!(matches!(outcome, Ok(()) | Err(ErrorKind::OutOfMemory)), "{outcome:?}");
    });
}

#[test]
#[ignore = "writes inputs for the `persist` fuzz target to the folder that `CORPUS` names"]
fn write_corpus() {
    let Some(folder) = env::var_os("CORPUS").map(PathBuf::from) else { return };
    fs::create_dir_all(&folder).unwrap();
    let count = Cell::new(0);
    check(400, (plans(16), any::<u8>()), |(plan, choice)| {
        let file = saved(&plan, if choice & 1 == 0 { Format::Json } else { Format::Postcard });
        let name = format!("seed-{}", count.replace(count.get() + 1));
        fs::write(folder.join(name), [&[choice], &*file].concat()).unwrap();
    });
}

/// Returns whether it ran the usual cases.
fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) -> bool {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(SEED);
    }
    let is_usual_run = config.cases >= cases && config.rng_seed == RngSeed::Fixed(SEED);
    let outcome = TestRunner::new(config).run(&strategy, |case| {
        test(case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    is_usual_run
}

fn saved(plan: &Plan, format: Format) -> Vec<u8> {
    Heap::new().enter(|mc| format.write(&plan.build(mc)))
}

impl Files for Format {
    fn write(self, graph: &Graph<'_>) -> Vec<u8> {
        self.save(graph).unwrap()
    }

    fn read<'gc>(self, mc: &'gc Mutator, file: &[u8]) -> Result<Graph<'gc>, (ErrorKind, String)> {
        self.load(mc, file).map_err(|failure| (failure.kind, failure.message))
    }
}
