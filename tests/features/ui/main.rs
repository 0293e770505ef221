//! Programs that use an optional feature and must not compile. `tests/ui/main.rs` says how to rewrite their errors.

#[test]
fn unsound_programs_are_rejected() {
    trybuild::TestCases::new().compile_fail("ui/*/*.rs");
}
