//! Random programs, in heaps with and without the verifier.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` choose other programs. If one ends the process, as the
//! verifier does, `PROPTEST_FORK=true` finds and shrinks it. The seed does not fix the clock or how
//! workers race, so a failure that needs either may take several runs to show again.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod allocator;

use arbitrary::{Arbitrary, Unstructured};
use proptest::{
    collection::vec,
    prelude::{Strategy, any},
    test_runner::{Config, RngSeed, TestRunner},
};
use std::{cell::RefCell, env, fmt::Debug};
use tenure_model::{Event, Program, Settings, Tally};

const SEED: u64 = 1;
const MAX_STEPS: usize = 300;

/// Every [`tenure_model::Event`] must happen this often in a test.
const MIN_OCCURRENCES: u64 = 5;

#[test]
fn with_the_verifier() {
    check(concat!(module_path!(), "::with_the_verifier"), true, 50);
}

#[test]
fn without_the_verifier() {
    check(concat!(module_path!(), "::without_the_verifier"), false, 200);
}

fn check(test_name: &'static str, verifies: bool, cases: u32) {
    let mut config = Config { test_name: Some(test_name), failure_persistence: None, ..Config::default() };
    if env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(SEED + u64::from(verifies));
    }
    // A forked test counts in another process.
    let has_full_tally = config.cases >= cases && !config.fork();

    let total = RefCell::new(Tally::default());
    let outcome = TestRunner::new(config).run(&programs(verifies), |program| {
        tenure_model::run(&program).into_iter().for_each(|(event, count)| total.borrow_mut()[event] += count);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));

    let total = total.into_inner();
    println!("{total:#?}");
    let is_certain = |event: &Event| match event {
        // The verifier needs memory, so none is refused with it.
        Event::Refusal => !verifies,
        // Without it, the clock decides whether a slice ends at such a moment.
        Event::EphemeronWithheld => verifies,
        _ => true,
    };
    for (event, count) in total.into_iter().filter(|(event, _)| is_certain(event)) {
        assert!(count >= MIN_OCCURRENCES || !has_full_tally, "the programs had only {count} of {event:?}");
    }
}

fn programs(verifies: bool) -> impl Strategy<Value = Program> {
    (decoded::<Settings>(), decoded(), vec(decoded(), 0..MAX_STEPS)).prop_map(move |(mut settings, ending, steps)| {
        settings.verifies = verifies;
        Program { settings, ending, steps }
    })
}

/// Values as the fuzzer makes them. Only the list of steps shrinks: a smaller seed is no simpler a step.
fn decoded<T: Debug + for<'a> Arbitrary<'a>>() -> impl Strategy<Value = T> {
    any::<u64>().no_shrink().prop_map(|seed| {
        let mut bytes = [0; 64];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        Unstructured::new(&bytes).arbitrary().expect("any bytes are a value")
    })
}
