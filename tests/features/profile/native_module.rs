//! Only the copy of the crate that made a heap may profile it.

#[path = "../../modules/library.rs"]
#[expect(dead_code, reason = "the module is never unloaded here")]
mod library;

use library::{Library, built_path};
use tenure::Mutator;
use tenure_tests::{exact_heap, in_child};

#[test]
fn profiling_is_refused() {
    let run = in_child("", || {
        exact_heap("").enter(profiling_module::PROFILE);
        eprintln!("the host may");
        let library = Library::open(&built_path("profiling_module"));
        // SAFETY: that is the static's type.
        exact_heap("").enter(*unsafe { library.get::<fn(&mut Mutator)>(c"PROFILE") });
    });
    run.assert_aborted("the host may");
    run.assert_aborted("two copies of the tenure crate, and one of them tried to profile");
}
