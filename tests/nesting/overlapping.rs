//! A shared heap collects although some parent is always inside, waiting for workers that enter too.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};
use tenure::{Heap, Mutator, Shared};
use tenure_tests::exact_shared_heap;

/// A request makes 50 KB of garbage, so this is about a thousand of them.
const MOST_BYTES: usize = 50 << 20;

struct Server {
    heap: Heap<Shared>,
    entries: AtomicUsize,
    is_done: AtomicBool,
}

impl Server {
    fn new() -> Self {
        let heap = exact_shared_heap("nursery=64K, stall-warning=off");
        Self { heap, entries: AtomicUsize::new(0), is_done: AtomicBool::new(false) }
    }

    /// What a parent does inside. It starts once another has entered, or has been kept from that for a long time.
    fn respond(&self, run_worker: impl Fn()) {
        let (own, start) = (self.entries.fetch_add(1, Relaxed), Instant::now());
        while self.entries.load(Relaxed) == own + 1 && start.elapsed() < Duration::from_millis(30) {
            nap(1);
        }
        for _ in 0..5 {
            nap(1);
            run_worker();
        }
    }

    fn work(&self) {
        self.heap.enter(allocate);
    }

    /// Has three clients send one request after another, until the heap has collected a few times or has grown too big.
    fn collects_under(&self, request: impl Fn() + Sync) {
        self.collects_so_often_under(4, request);
    }

    fn collects_so_often_under(&self, times: u64, request: impl Fn() + Sync) {
        let stats = thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| {
                    while !self.is_done.load(Relaxed) {
                        request();
                    }
                });
            }
            loop {
                let stats = self.heap.stats();
                if stats.minor_collections >= times || stats.used_bytes > MOST_BYTES {
                    self.is_done.store(true, Relaxed);
                    break stats;
                }
                nap(1);
            }
        });
        assert!(stats.minor_collections >= times && stats.used_bytes <= MOST_BYTES, "{stats}");
    }
}

fn allocate(mc: &mut Mutator<Shared>) {
    mc.alloc([0u8; 10_000]);
}

fn nap(millis: u64) {
    thread::sleep(Duration::from_millis(millis));
}

fn on_new_thread(body: impl FnOnce() + Send) {
    thread::scope(|scope| _ = scope.spawn(body));
}

#[test]
fn each_parent_and_each_worker_is_a_new_thread() {
    let server = Server::new();
    let parent = || server.heap.enter(|_| server.respond(|| on_new_thread(|| server.work())));
    server.collects_under(|| on_new_thread(parent));
}

#[test]
fn requests_arrive_whether_or_not_the_last_were_answered() {
    let server = Server::new();
    let parent = || server.heap.enter(|_| server.respond(|| on_new_thread(|| server.work())));
    thread::scope(|scope| {
        server.collects_under(|| {
            scope.spawn(parent);
            nap(10);
        });
    });
}

#[test]
fn requests_arrive_faster_than_they_are_answered() {
    let (server, turn, served, sent) = (Server::new(), Mutex::new(()), AtomicUsize::new(0), AtomicUsize::new(0));
    let worker = || {
        server.work();
        let _turn = turn.lock().unwrap();
        // Once it has collected, the requests that have piled up may end at once.
        nap(if server.is_done.load(Relaxed) { 0 } else { 2 });
        served.fetch_add(1, Relaxed);
    };
    let parent = || server.heap.enter(|_| server.respond(|| on_new_thread(worker)));
    // A request has five workers, so three come for each that is answered, however fast the machine is.
    let is_due = |sent| (sent < 3 + served.load(Relaxed) * 3 / 5).then_some(sent + 1);
    thread::scope(|scope| {
        // All the requests that have waited for one collection must end before the next, and they are ever more.
        server.collects_so_often_under(1, || match sent.try_update(Relaxed, Relaxed, is_due) {
            Ok(_) => _ = scope.spawn(parent),
            Err(_) => nap(1),
        });
    });
}

#[test]
fn the_workers_are_a_pool() {
    let (server, (jobs, queue)) = (&Server::new(), mpsc::channel::<mpsc::Sender<()>>());
    thread::scope(|scope| {
        scope.spawn(|| queue.into_iter().for_each(|_dropped_when_done| server.work()));
        let run_worker = move || {
            let (job, done) = mpsc::channel();
            jobs.send(job).unwrap();
            done.recv().unwrap_err();
        };
        server.collects_under(|| on_new_thread(|| server.heap.enter(|_| server.respond(&run_worker))));
    });
}

#[test]
fn the_workers_are_late_too_and_have_workers_of_their_own() {
    let server = Server::new();
    let worker = || {
        server.heap.enter(|_| {
            nap(3);
            on_new_thread(|| server.work());
        });
    };
    server.collects_under(|| on_new_thread(|| server.heap.enter(|_| server.respond(|| on_new_thread(worker)))));
}

#[test]
fn the_parents_enter_in_many_places() {
    let (server, requests) = (Server::new(), AtomicUsize::new(0));
    let respond = |_: &mut Mutator<Shared>| server.respond(|| on_new_thread(|| server.work()));
    server.collects_under(|| {
        on_new_thread(|| match requests.fetch_add(1, Relaxed) % 5 {
            0 => server.heap.enter(respond),
            1 => server.heap.enter(respond),
            2 => server.heap.enter(respond),
            3 => server.heap.try_enter(respond).unwrap(),
            _ => server.heap.try_enter(respond).unwrap(),
        });
    });
}

#[test]
fn parents_and_workers_enter_through_one_generic_function() {
    fn with(server: &Server, body: impl FnOnce(&Server, &mut Mutator<Shared>)) {
        server.heap.enter(|mc| body(server, mc));
    }

    let server = Server::new();
    let worker = || with(&server, |_, mc| allocate(mc));
    server.collects_under(|| on_new_thread(|| with(&server, |server, _| server.respond(|| on_new_thread(worker)))));
}

#[test]
fn parents_that_come_back_enter_in_the_same_place_as_their_workers() {
    let server = Server::new();
    let with = |body: &dyn Fn(&mut Mutator<Shared>)| server.heap.enter(body);
    server.collects_under(|| with(&|_| server.respond(|| on_new_thread(|| with(&allocate)))));
}

#[test]
fn a_thread_waits_for_the_parents_at_a_safepoint() {
    let server = Server::new();
    let parent = || server.heap.enter(|_| server.respond(|| on_new_thread(|| server.work())));
    thread::scope(|scope| {
        scope.spawn(|| {
            server.heap.enter(|mc| {
                while !server.is_done.load(Relaxed) {
                    mc.safepoint();
                    nap(1);
                }
            });
        });
        server.collects_under(|| on_new_thread(parent));
    });
}
