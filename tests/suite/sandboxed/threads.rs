//! Threads: their number, their stacks, and their time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

use crate::course::{Course, Run, one_rule};
use crate::samples::*;
use crate::systems::{without_a_listener, wrapped};

/// `f(n)` has `n` threads at once.
pub const CROWD: &str = "
import threading
def f(n):
    go = threading.Event()
    threads = [threading.Thread(target=go.wait) for _ in range(n)]
    try:
        for thread in threads: thread.start()
    finally:
        go.set()
    for thread in threads: thread.join()
    return n
";

/// The way that contest code gets a deep stack. `f(mb)` then fills that much memory.
pub const DEEP: &str = "
import sys, threading, time
def depth(n): return n and 1 + depth(n - 1)
def f(mb):
    sys.setrecursionlimit(10**6)
    threading.stack_size(1 << 30)
    found = []
    thread = threading.Thread(target=lambda: found.append(depth(100_000)))
    thread.start()
    thread.join()
    # A second thread frees the first one's stack.
    threading.stack_size(1 << 20)
    threading.Thread(target=time.sleep, args=[0]).start()
    time.sleep(0.02)
    b'x' * (mb << 20)
    return found[0]
";

pub fn unhurried(steps: &str) -> Course {
    Course::new(&format!("limits: {{time_ms: 20000}}\n{}", one_rule(steps)))
}

#[test]
fn there_can_be_hundreds_but_not_thousands() {
    unhurried("f(300) -> 300").expect_python(CROWD, &[]);
    unhurried("f(1100) -> 1100").submit("main.py", CROWD).grade().exits(1).says(&["more than 1024 threads at once"]);
}

#[test]
fn the_cap_holds_with_no_supervisor() {
    let course = unhurried("f(1100) -> 1100");
    let source = CROWD.replace("    go = ", "    threading.stack_size(1 << 16)\n    go = ");
    course.submit("main.py", &source.replace("go.set()", "go.wait(10); go.set()"));
    Run::of(&mut without_a_listener(&course.command(&["mine"]))).exits(1).says(&["more than 1024 threads"]);
}

#[test]
fn a_stack_counts_only_as_far_as_it_is_used() {
    unhurried("f(1) -> 100000").expect_python(DEEP, &[]);
    unhurried("f(400) -> 100000").expect_python(DEEP, &[("R", "memory-limit")]);
    let huge = "std::thread::Builder::new().stack_size(1 << 30).spawn(|| ()).unwrap().join().unwrap();";
    Course::new(TALLY).submit("main.rs", &RUST.doing(huge)).expect(&[]);
}

/// `f(n)` computes for `n` milliseconds, in threads that are each gone before they could be seen.
const RELAY: &str = "
import threading, time
def work():
    while time.thread_time() < 0.001: pass
def f(n):
    for _ in range(n):
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
    return n
";

#[test]
fn threads_that_have_ended_are_charged_for_running_but_not_for_waiting() {
    let course = Course::new("limits: {time_ms: 500}\nrules: [{name: R, cases: {c: f(120) -> 120}}]");
    course.submit("main.py", RELAY);
    let is_done = AtomicBool::new(false);
    let share_a_cpu_with_a_hog = || {
        let mut one = CpuSet::new();
        one.set(sched_getcpu());
        sched_setaffinity(None, &one).unwrap();
        std::thread::scope(|scope| {
            let deadline = Instant::now() + Duration::from_secs(60);
            let is_done = &is_done;
            scope.spawn(move || while !is_done.load(Ordering::Relaxed) && Instant::now() < deadline {});
            let run = Run::of(&mut wrapped(&["nice", "-n", "9"], &course.command(&["mine"])));
            is_done.store(true, Ordering::Relaxed);
            run
        })
    };
    course.grade().exits(0);
    std::thread::scope(|scope| scope.spawn(share_a_cpu_with_a_hog).join().unwrap()).exits(0);
    course.write("problems/p/problem.yaml", "limits: {time_ms: 100}\nrules: [{name: R, cases: {c: f(400) -> 400}}]");
    course.expect(&[("R", "time-limit")]);
}
