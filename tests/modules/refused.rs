//! What ends the process if it is not done by the copy that made the heap.

use crate::library::Library;
use native_module::{ACTIONS as HOST, Actions};
use tenure::{Mutator, WeakMap};
use tenure_tests::{exact_heap, in_child};

/// `body` must work with the host's own code, and be stopped at `action` with the module's.
fn assert_refused(action: &str, body: impl Fn(&Actions)) {
    let run = in_child("", || {
        body(&HOST);
        eprintln!("the host may");
        body(Library::load().actions());
    });
    run.assert_aborted("the host may");
    run.assert_aborted(&format!("two copies of the tenure crate, and one of them tried to {action}"));
}

fn assert_refused_inside(action: &str, body: impl Fn(&Actions, &mut Mutator)) {
    assert_refused(action, |code| exact_heap("").enter(|mc| body(code, mc)));
}

#[test]
fn allocating_past_the_buffer() {
    assert_refused_inside("allocate", |code, mc| {
        mc.alloc(0);
        (0..1 << 20).for_each(|value| _ = (code.allocate)(mc, value));
    });
}

#[test]
fn growing_the_list_of_destructors() {
    assert_refused_inside("allocate", |code, mc| _ = (code.allocate_bag)(mc, mc.alloc(0)));
}

#[test]
fn growing_the_table_of_roots() {
    assert_refused_inside("make a root", |code, mc| {
        drop(Vec::from_iter((0..100).map(|_| std::mem::ManuallyDrop::new((code.handle)(mc, mc.alloc(0))))));
    });
}

#[test]
fn dropping_a_root() {
    assert_refused_inside("free a root", |code, mc| (code.drop_handle)(mc.handle(mc.alloc(0u64))));
}

#[test]
fn pinning() {
    assert_refused_inside("allocate in or manage", |code, mc| (code.pin)(mc, mc.alloc(0)));
}

#[test]
fn making_a_weak_pointer() {
    assert_refused_inside("make a weak reference", |code, mc| (code.downgrade)(mc, mc.alloc(0)));
}

#[test]
fn using_a_weak_table() {
    assert_refused_inside("use a weak table", |code, mc| (code.look_up)(mc, WeakMap::new(mc), mc.alloc(0)));
}

#[test]
fn collecting() {
    assert_refused_inside("collect", |code, mc| (code.collect)(mc));
}

#[test]
fn collecting_from_inside_a_heap_of_its_own() {
    assert_refused_inside("collect", |code, mc| {
        let own = (code.new_heap)();
        // The host's own code cannot be inside two heaps.
        if std::ptr::eq(code, &HOST) {
            (code.collect_minor)(mc)
        } else {
            (code.enter)(&own, &mut |_| (code.collect_minor)(mc))
        }
        (code.drop_heap)(own);
    });
}

#[test]
fn stepping_outside() {
    assert_refused_inside("step outside", |code, mc| (code.step_outside)(mc));
}

#[test]
fn adding_an_observer() {
    assert_refused_inside("observe", |code, mc| (code.observe)(mc));
}

#[test]
fn entering() {
    assert_refused("enter", |code| (code.enter)(&exact_heap(""), &mut |_| ()));
}

#[test]
fn dropping_the_heap() {
    assert_refused("drop a heap", |code| (code.drop_heap)(exact_heap("")));
}

#[test]
fn the_host_collecting_a_modules_heap() {
    assert_refused("collect", |code| (code.enter)(&(code.new_heap)(), &mut |mc| mc.collect()));
}

#[test]
fn verify_blames_the_copies_for_a_pointer_from_one_heap_to_the_other() {
    let run = in_child("", || exact_heap("").enter(|mc| (Library::load().actions().keep_in_own_heap)(mc.alloc(0))));
    run.assert_aborted("several copies of the tenure crate");
}
