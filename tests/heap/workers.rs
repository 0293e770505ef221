//! What the worker threads look like to the rest of a Linux process. Each test has a process of its own.

use std::{fs, mem, ptr, thread};
use tenure_tests::{Node, eventually, exact_heap, in_child};

/// The most workers that a heap has by default.
const MAX_DEFAULT_WORKERS: usize = 8;

/// What `/proc` says of a thread.
struct Status(String);

impl Status {
    fn of_this_thread() -> Self {
        Self(fs::read_to_string("/proc/thread-self/status").unwrap())
    }

    fn field(&self, name: &str) -> &str {
        self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')).unwrap().trim()
    }

    fn blocked_signals(&self) -> Vec<i32> {
        let mask = u128::from_str_radix(self.field("SigBlk"), 16).unwrap();
        (1..=libc::SIGRTMAX()).filter(|signal| mask >> (signal - 1) & 1 == 1).collect()
    }
}

fn workers() -> Vec<Status> {
    let tasks = fs::read_dir("/proc/self/task").unwrap().flatten();
    // A thread may end between the listing and the reading.
    let statuses = tasks.filter_map(|task| fs::read_to_string(task.path().join("status")).ok()).map(Status);
    statuses.filter(|status| status.field("Name").starts_with("tenure")).collect()
}

/// Collects with one worker. That has joined, and so has finished setting itself up.
fn start_worker() -> Status {
    let mut worker = None;
    eventually("a worker was seen before it ended", || {
        exact_heap("workers=2, force-parallel").enter(|mc| {
            let _tree = mc.root(Node::tree(mc, 8));
            mc.collect();
            assert_eq!(mc.stats().parallel_collections, 1);
        });
        worker = workers().pop();
        worker.is_some()
    });
    worker.unwrap()
}

fn block_only(signals: &[i32]) {
    // SAFETY: the set is a local, which is emptied before it is read.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        signals.iter().for_each(|&signal| _ = libc::sigaddset(&mut set, signal));
        assert_eq!(libc::pthread_sigmask(libc::SIG_SETMASK, &set, ptr::null_mut()), 0);
    }
}

fn assert_blocks_all_if_its_starter_blocks(signals: &[i32]) {
    block_only(signals);
    let blocked = start_worker().blocked_signals();
    // The C library keeps those between the two ranges for itself.
    for signal in (1..32).chain(libc::SIGRTMIN()..=libc::SIGRTMAX()) {
        assert!(blocked.contains(&signal) || [libc::SIGKILL, libc::SIGSTOP].contains(&signal), "signal {signal}");
    }
    assert_eq!(Status::of_this_thread().blocked_signals(), signals);
}

#[test]
#[cfg_attr(under_qemu, ignore = "`/proc` shows the mask of qemu, which leaves SIGBUS open for itself")]
fn they_block_every_signal_though_their_starter_blocks_none() {
    in_child("", || assert_blocks_all_if_its_starter_blocks(&[])).assert_success();
}

#[test]
#[cfg_attr(under_qemu, ignore = "`/proc` shows the mask of qemu, which leaves SIGBUS open for itself")]
fn they_block_every_signal_and_their_starter_keeps_its_own_mask() {
    in_child("", || assert_blocks_all_if_its_starter_blocks(&[libc::SIGHUP, libc::SIGUSR1])).assert_success();
}

/// Runs `body` on a new thread that has only one core.
fn on_a_pinned_thread<R: Send + 'static>(body: fn() -> R) -> R {
    let pinned = move || {
        // SAFETY: a set is plain bits, the index is checked against its size, and the last call only reads it.
        unsafe {
            let mut set = mem::zeroed();
            libc::CPU_SET(libc::sched_getcpu().try_into().unwrap(), &mut set);
            assert_eq!(libc::sched_setaffinity(0, size_of_val(&set), &set), 0);
        }
        let result = body();
        assert_eq!(thread::available_parallelism().unwrap().get(), 1, "the thread is no longer pinned");
        result
    };
    thread::spawn(pinned).join().unwrap()
}

#[test]
fn they_have_the_cores_of_the_process_though_a_pinned_thread_started_them() {
    let test = || {
        let worker = on_a_pinned_thread(start_worker);
        assert_eq!(worker.field("Cpus_allowed_list"), Status::of_this_thread().field("Cpus_allowed_list"));
    };
    in_child("", test).assert_success();
}

#[test]
fn a_pinned_threads_heap_does_not_fix_the_count_of_other_heaps() {
    fn count() -> usize {
        exact_heap("").enter(|mc| {
            let _tree = mc.root(Node::tree(mc, 15));
            mc.collect();
            mc.stats().objects_scanned_by_worker.len()
        })
    }

    let test = || {
        on_a_pinned_thread(count);
        assert_eq!(count(), thread::available_parallelism().unwrap().get().min(MAX_DEFAULT_WORKERS));
    };
    in_child("", test).assert_success();
}

#[test]
fn they_end_when_idle_and_start_again_when_needed() {
    let test = || {
        let first = start_worker();
        eventually("the idle worker ended", || workers().is_empty());
        assert_ne!(start_worker().field("Pid"), first.field("Pid"));
    };
    in_child("", test).assert_success();
}
