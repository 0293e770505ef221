//! How the threads of a shared heap wait for one another, and when they need not.

use crate::shared_heap;
use std::{
    io,
    sync::{
        Arc, Barrier, Condvar, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc::{self, TryRecvError},
    },
    thread,
};
use tenure::{
    CollectionCause, CollectionKind, Gc, GcMutex, Heap, Mutator, PointerMap, Rebind, Shared, Trace, Tracer,
    foreign::ToggleRoot,
};
use tenure_tests::{DropCounter, PATIENCE, exact_shared_heap, in_child_with_cue};

/// Runs `body` while another thread, named `polling`, is inside the heap and does nothing but poll.
fn beside_a_polling_thread(heap: &Heap<Shared>, body: impl FnOnce(&mut Mutator<Shared>)) {
    let (inside, (running, watched)) = (&Barrier::new(2), mpsc::channel::<()>());
    let poll = move |mc: &mut Mutator<Shared>| {
        inside.wait();
        while watched.try_recv() == Err(TryRecvError::Empty) {
            mc.safepoint();
        }
    };
    thread::scope(|scope| {
        let _ends_the_polling = running;
        thread::Builder::new().name("polling".into()).spawn_scoped(scope, || heap.enter(poll)).unwrap();
        inside.wait();
        heap.enter(body);
    });
}

#[test]
fn threads_are_inside_at_once_and_one_outside_delays_nobody() {
    let (heap, both_inside, collected) = (shared_heap("stress=off, verify"), Barrier::new(2), Barrier::new(2));
    thread::scope(|scope| {
        scope.spawn(|| {
            heap.enter(|mc| {
                let kept = mc.root(mc.alloc_str("moved while outside"));
                both_inside.wait();
                mc.outside(|| collected.wait());
                assert_eq!(&*kept.get(mc), "moved while outside");
            });
        });
        heap.enter(|mc| {
            both_inside.wait();
            mc.compact();
            collected.wait();
        });
    });
}

/// Collects while a thread named `dawdler` does not poll, until `dawdle` returns.
pub fn collect_beside_a_dawdler(heap: &Heap<Shared>, dawdle: impl FnOnce(&Mutator<Shared>) + Send) {
    let inside = &Barrier::new(2);
    let stay = move |mc: &mut Mutator<Shared>| {
        let text = mc.alloc_str("still here");
        inside.wait();
        dawdle(mc);
        assert!(mc.wants_safepoint());
        assert_eq!((&*text, mc.stats().major_collections), ("still here", 0));
    };
    thread::scope(|scope| {
        thread::Builder::new().name("dawdler".into()).spawn_scoped(scope, || heap.enter(stay)).unwrap();
        inside.wait();
        heap.enter(|mc| mc.collect());
    });
}

/// Returns once the parent has seen its cue on standard error.
pub fn wait_for_cue() {
    let (cue, cued) = mpsc::channel();
    thread::spawn(move || cue.send(io::read_to_string(io::stdin())));
    assert!(cued.recv_timeout(PATIENCE).is_ok());
}

fn assert_warns_once(options: &str, warning: &str) {
    let run = in_child_with_cue(options, warning, || collect_beside_a_dawdler(&Heap::new_shared(), |_| wait_for_cue()));
    run.assert_success();
    assert_eq!(run.stderr.matches(warning).count(), 1, "{}", run.stderr);
}

#[test]
fn a_thread_that_never_polls_is_named_and_nothing_moves_under_it() {
    assert_warns_once("stall-warning=20ms, verify", "waited 20ms for thread `dawdler`");
}

#[test]
fn the_stall_warning_is_on_by_default() {
    assert_warns_once("", "waited 1s for thread `dawdler`");
}

#[test]
fn the_stall_warning_can_be_turned_off_or_put_off_for_ever() {
    const CUE: &str = "waited 1.5s";
    let run = in_child_with_cue("stall-warning=1ms", CUE, || {
        let heap = |time: &str| Heap::builder().shared().options(&format!("stall-warning={time}")).build().unwrap();
        // Each collection starts within the one before, so the last heap's warning shows how long all have waited.
        let after_the_stop = |mc: &Mutator<Shared>, next: &(dyn Fn() + Sync)| {
            while !mc.wants_safepoint() {
                thread::yield_now();
            }
            thread::scope(|scope| _ = scope.spawn(next));
        };
        let last = || collect_beside_a_dawdler(&heap("1.5s"), |_| wait_for_cue());
        let longest = format!("{}.999999999s", u64::MAX);
        let second = || collect_beside_a_dawdler(&heap(&longest), |mc| after_the_stop(mc, &last));
        collect_beside_a_dawdler(&heap("off"), |mc| after_the_stop(mc, &second));
    });
    run.assert_success();
    assert_eq!(run.stderr.matches("has waited").count(), 1, "{}", run.stderr);
}

#[test]
#[allow(unsafe_code)]
fn a_stopped_thread_helps_to_collect() {
    static HAS_HELPED: (Mutex<bool>, Condvar) = (Mutex::new(false), Condvar::new());
    static TRACED: AtomicUsize = AtomicUsize::new(0);

    struct Spy;

    // SAFETY: it holds no pointer, and only notes which thread traces it.
    unsafe impl Trace for Spy {
        const POINTERS: PointerMap = PointerMap::TRACED;

        fn trace(&mut self, _: &mut Tracer) {
            let (mut has_helped, changed) = (HAS_HELPED.0.lock().unwrap(), &HAS_HELPED.1);
            if thread::current().name() == Some("polling") {
                *has_helped = true;
                changed.notify_all();
            } else if TRACED.fetch_add(1, Relaxed) == 100 {
                // The leader has shared its work by now, and could finish before the other thread gets a core.
                drop(changed.wait_timeout_while(has_helped, PATIENCE, |has_helped| !*has_helped));
            }
        }
    }

    // SAFETY: it has no lifetime.
    unsafe impl Rebind<'_> for Spy {
        type Output = Self;
    }

    let heap = exact_shared_heap("workers=2, force-parallel");
    beside_a_polling_thread(&heap, |mc| {
        let _spies = mc.root(mc.alloc_slice((0..2000).map(|_| mc.alloc(Spy))));
        mc.collect();
    });
    assert!(*HAS_HELPED.0.lock().unwrap());
}

#[test]
fn a_request_gives_way_once_at_most_to_threads_that_always_want_to_collect() {
    let heap = exact_shared_heap("stress=minor");
    let by_others = |mc: &Mutator<Shared>| mc.stats().count(CollectionKind::Minor, CollectionCause::Stress);
    beside_a_polling_thread(&heap, |mc| {
        for _ in 0..200 {
            // This lets the other thread begin its next stop.
            thread::yield_now();
            let before = by_others(mc);
            mc.collect();
            assert!(by_others(mc) - before <= 1);
        }
    });
}

#[test]
fn destructors_run_with_the_other_threads_running() {
    #[derive(Trace)]
    struct WaitsForReply(mpsc::Sender<()>, Mutex<mpsc::Receiver<()>>);

    impl Drop for WaitsForReply {
        fn drop(&mut self) {
            self.0.send(()).unwrap();
            self.1.lock().unwrap().recv().unwrap();
        }
    }

    let (heap, (ask, asked), (reply, replied)) = (shared_heap("stress=off"), mpsc::channel(), mpsc::channel());
    let other = heap.clone();
    let replier = thread::spawn(move || asked.recv().map(|()| other.enter(|_| reply.send(()))));
    heap.enter(|mc| {
        mc.alloc(WaitsForReply(ask, Mutex::new(replied)));
        mc.collect();
    });
    assert_eq!(replier.join().unwrap(), Ok(Ok(())));
}

#[test]
fn a_root_made_by_one_thread_is_changed_and_dropped_by_others() {
    let (heap, drops) = (shared_heap("verify"), DropCounter::default());
    let root = Arc::new(heap.enter(|mc| mc.root(GcMutex::new(vec![mc.alloc(drops.track())]))));
    thread::scope(|scope| {
        for root in [root.clone(), root.clone(), root] {
            scope.spawn(|| {
                let root = root;
                heap.enter(|mc| {
                    for _ in 0..50 {
                        root.get_ref(mc).lock().push(mc.alloc(drops.track()));
                        mc.collect_minor();
                        assert_eq!(drops.count(), 0);
                    }
                    drop(root);
                });
            });
        }
    });
    heap.enter(|mc| mc.collect());
    assert_eq!(drops.count(), 151);
}

#[test]
fn the_limit_holds_for_all_threads_together() {
    let heap = shared_heap("max-heap=8M");
    let fill = |mc: &mut Mutator<Shared>| {
        let mut kept = mc.root(Vec::<Gc<[u8; 1000]>>::new());
        while let Ok(chunk) = mc.try_alloc([7; 1000]) {
            kept.get_mut(mc).push(chunk);
            mc.safepoint();
        }
        kept
    };
    let kept =
        thread::scope(|scope| [(); 4].map(|()| scope.spawn(|| heap.enter(fill))).map(|thread| thread.join().unwrap()));
    heap.enter(|mc| {
        let bytes: usize = kept.iter().flat_map(|kept| kept.get_ref(mc)).filter(|chunk| chunk[999] == 7).count() * 1000;
        assert!((6 << 20..8 << 20).contains(&bytes), "{bytes}");
    });
}

#[test]
fn the_last_clone_drops_the_objects() {
    let (heap, drops) = (shared_heap(""), DropCounter::default());
    let clone = heap.clone();
    heap.enter(|mc| std::mem::forget(mc.root(mc.alloc(drops.track()))));
    drop(heap);
    assert_eq!(drops.count(), 0);
    thread::spawn(|| drop(clone)).join().unwrap();
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_toggle_root_made_after_the_questions_were_asked_keeps_its_target() {
    let (heap, meet) = (shared_heap("stress=off"), Arc::new(Barrier::new(2)));
    let (in_callback, is_first) = (Arc::clone(&meet), AtomicBool::new(true));
    let hold_the_gap_open = move || is_first.swap(false, Relaxed) && [(); 2].map(|()| in_callback.wait()).len() == 2;
    thread::scope(|scope| {
        let collecting = scope.spawn(|| {
            heap.enter(|mc| {
                let _toggle = ToggleRoot::new(mc, mc.alloc(0u8), hold_the_gap_open);
                mc.collect();
            });
        });
        heap.enter(|mc| {
            meet.wait();
            let toggle = ToggleRoot::new(mc, mc.alloc(7u8), || true);
            meet.wait();
            while !collecting.is_finished() {
                mc.safepoint();
            }
            assert_eq!(toggle.get(mc).as_deref(), Some(&7));
        });
    });
}

#[test]
fn a_thread_gets_back_the_block_that_it_filled() {
    let heap = exact_shared_heap("");
    let address = |mc: &mut Mutator<Shared>| Gc::as_ptr(mc.alloc(0u8)).addr();
    heap.enter(|mc| {
        // A visit from outside has a seat of its own, as another thread's would.
        let other = |mc: &mut Mutator<Shared>| mc.outside(|| heap.enter(address));
        let before = (address(mc), other(mc));
        mc.collect_minor();
        let in_the_other_order = (other(mc), address(mc));
        assert_eq!(before, (in_the_other_order.1, in_the_other_order.0));
    });
}
