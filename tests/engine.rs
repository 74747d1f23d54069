//! One engine in one process, as a server uses it.
#![cfg(all(target_os = "linux", not(feature = "plain-unix")))]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use grade::{Cancel, CaseResult, Course, Engine, Event, FailureKind, Options, Outcome, Problem, Request, Settings};
use grade::{Submission, Verdict};
use rustix::process::{Pid, Signal, getpid, kill_process};

const TWO_RULES: &str = "
limits: {time_ms: 60000}
rules:
  - {name: A, cases: {one: f(1) -> 2, two: f(2) -> 4, three: f(3) -> 6}}
  - {name: B, cases: {ten: f(10) -> reference}}
";
const RIGHT: &str = "def f(n): return 2 * n";

/// The tests count this process's children and descriptors, so they take turns.
struct Bench {
    engine: Engine,
    folder: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Bench {
    fn new(problem: &str) -> Bench {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let cache = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        let engine = Engine::new(Settings { cache, ..Settings::default() }).unwrap();
        let bench = Bench { engine, folder: tempfile::tempdir().unwrap(), _turn };
        bench.write("p/problem.yaml", problem);
        bench.write("p/reference/main.py", RIGHT);
        bench
    }

    fn write(&self, path: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    fn problem(&self) -> Arc<Problem> {
        Course::open(self.folder.path()).unwrap().problem("p").unwrap().clone()
    }

    fn request(&self, source: &str) -> Request {
        request(&self.problem(), source)
    }

    /// Python that waits for as long as the file that is returned exists.
    fn gate(&self) -> (String, PathBuf) {
        let gate = self.write("gate", "");
        (format!("import os, time\ndef wait():\n    while os.path.exists({gate:?}): time.sleep(0.005)\n"), gate)
    }
}

fn request(problem: &Arc<Problem>, source: &str) -> Request {
    let submission = Submission::from_source(problem, "main.py", source).unwrap();
    Request { problem: problem.clone(), submission, options: Options::default() }
}

fn grade(engine: &Engine, request: &Request) -> Vec<Verdict> {
    verdicts(&engine.grade(request, &Cancel::default(), &mut |_| {}).unwrap())
}

fn verdicts(outcome: &Outcome) -> Vec<Verdict> {
    outcome.rules.iter().map(|rule| rule.verdict).collect()
}

fn children_of(parent: Pid) -> Vec<Pid> {
    let is_child = |pid: &Pid| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        stat.rsplit(") ").next().and_then(|fields| fields.split(' ').nth(1)) == Some(&parent.to_string())
    };
    let pid = |entry: fs::DirEntry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
    fs::read_dir("/proc").unwrap().flatten().filter_map(pid).filter(is_child).collect()
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn each_case_has_an_outcome_and_a_failure_has_a_type() {
    let bench = Bench::new(TWO_RULES);
    let outcome =
        bench.engine.grade(&bench.request("def f(n): return n + 1"), &Cancel::default(), &mut |_| {}).unwrap();
    let results: Vec<&CaseResult> = outcome.rules[0].cases.iter().map(|case| &case.result).collect();
    let [CaseResult::Passed, CaseResult::Failed(failure), CaseResult::NotRun] = results[..] else {
        panic!("{results:?}")
    };
    assert!(matches!(&failure.kind, FailureKind::WrongValue { difference, .. } if difference.actual == "3"));
}

#[test]
fn cancelling_one_job_leaves_the_other_alone() {
    let bench = Bench::new(TWO_RULES);
    // Whichever of the two asks the reference first is held up there, and the other waits for its answers.
    let (wait, gate) = bench.gate();
    bench.write("p/reference/main.py", &format!("{wait}def f(n): return wait() or 2 * n"));
    let (engine, request, cancel) = (&bench.engine, &bench.request(RIGHT), Cancel::default());
    let (sender, first_rule_done) = mpsc::channel();
    let job = |cancel: &Cancel| {
        engine.grade(request, cancel, &mut |event| {
            if let Event::Judged(_) = event {
                sender.send(()).unwrap();
            }
        })
    };
    std::thread::scope(|scope| {
        let cancelled = scope.spawn(|| job(&cancel));
        first_rule_done.recv().unwrap();
        let other = scope.spawn(|| job(&Cancel::default()));
        first_rule_done.recv().unwrap();
        cancel.cancel();
        assert!(cancelled.join().unwrap().is_err());
        fs::remove_file(gate).unwrap();
        assert_eq!(verdicts(&other.join().unwrap().unwrap()), [Verdict::Passed; 2]);
    });
}

#[test]
fn a_job_keeps_the_problem_that_it_began_with() {
    let problem = "rules:\n  - {name: A, cases: {c: f(10) -> reference}}\n  - {name: B, data: data}\n";
    let bench = Bench::new(problem);
    let edits = [("p/data/1.in", "5"), ("p/data/1.ans", "15"), ("p/reference/main.py", "def f(n): return 3 * n")];
    bench.write("p/data/1.in", "4");
    bench.write("p/data/1.ans", "8");
    let source = format!("{RIGHT}\nif __name__ == '__main__': print(f(int(input())))");
    let before = bench.request(&source);
    let mut digests = vec![bench.problem().digest().unwrap().to_owned()];
    let outcome = bench.engine.grade(&before, &Cancel::default(), &mut |event| {
        for (path, text) in edits.iter().filter(|_| matches!(event, Event::Opened(_))) {
            bench.write(path, text);
            digests.push(bench.problem().digest().unwrap().to_owned());
        }
    });
    assert_eq!(verdicts(&outcome.unwrap()), [Verdict::Passed; 2]);
    assert_eq!(before.problem.digest().unwrap(), digests[0]);
    digests.dedup();
    assert_eq!(digests.len(), 1 + edits.len());
    assert_eq!(grade(&bench.engine, &bench.request(&source)), [Verdict::WrongAnswer; 2]);
}

#[test]
fn data_too_large_to_hold_is_never_mixed_with_another_version() {
    let bench = Bench::new("rules:\n  - {name: A, data: data}\n");
    bench.write("p/data/1.in", &"1".repeat(40 << 20));
    bench.write("p/data/1.ans", "1");
    let before = bench.request("import sys\nprint(sys.stdin.read(1))");
    bench.write("p/data/1.in", "2");
    assert_eq!(grade(&bench.engine, &before), [Verdict::Ungraded]);
}

#[test]
fn a_dead_fork_server_is_replaced() {
    let bench = Bench::new(TWO_RULES);
    let kill_servers = || {
        let servers = children_of(getpid());
        // One that has died has no working folder.
        assert!(servers.iter().any(|server| fs::read_link(format!("/proc/{server}/cwd")).is_ok()));
        servers.into_iter().for_each(|server| kill_process(server, Signal::KILL).unwrap());
    };
    let right = bench.request(RIGHT);
    // A server starts with the second process, and outlasts the thread that needed it.
    for _ in 0..2 {
        let verdicts = std::thread::scope(|scope| scope.spawn(|| grade(&bench.engine, &right)).join().unwrap());
        assert_eq!(verdicts, [Verdict::Passed; 2]);
    }
    kill_servers();
    assert_eq!(grade(&bench.engine, &right), [Verdict::Passed; 2]);

    // And in the middle of a case.
    let (wait, gate) = bench.gate();
    let waiting = bench.request(&format!("{wait}def f(n): return open('here', 'w') and wait() or 2 * n"));
    let is_in_a_case = |server: Pid| {
        let folder = fs::read_link(format!("/proc/{server}/cwd")).unwrap_or_default();
        folder.join("here").exists()
    };
    let engine = &bench.engine;
    std::thread::scope(|scope| {
        let job = scope.spawn(|| grade(engine, &waiting));
        eventually("the case to begin", || children_of(getpid()).into_iter().any(is_in_a_case));
        kill_servers();
        fs::remove_file(gate).unwrap();
        assert_eq!(job.join().unwrap(), [Verdict::Passed; 2]);
    });
}

#[test]
fn a_reference_that_timed_out_is_asked_again() {
    let bench = Bench::new(&TWO_RULES.replace("name: B,", "name: B, limits: {time_ms: 100},"));
    let (wait, gate) = bench.gate();
    bench.write("p/reference/main.py", &format!("{wait}def f(n): return wait() or 2 * n"));
    let right = bench.request(RIGHT);
    assert_eq!(grade(&bench.engine, &right), [Verdict::Passed, Verdict::Ungraded]);
    fs::remove_file(gate).unwrap();
    eventually("a grade", || grade(&bench.engine, &right) == [Verdict::Passed; 2]);
}

#[test]
fn a_panic_makes_only_its_own_job_ungraded() {
    let bench = Bench::new(TWO_RULES);
    let right = bench.request(RIGHT);
    let outcome = bench.engine.grade(&right, &Cancel::default(), &mut |_| panic!("on purpose")).unwrap();
    assert_eq!(verdicts(&outcome), [Verdict::Ungraded; 2]);
    assert_eq!(grade(&bench.engine, &right), [Verdict::Passed; 2]);
}

#[derive(Debug)]
struct Footprint {
    descriptors: usize,
    processes: usize,
    temporary_files: usize,
    memory_kb: usize,
}

fn footprint(temporary_folder: &Path) -> Footprint {
    let children = children_of(getpid());
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let resident = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    Footprint {
        descriptors: fs::read_dir("/proc/self/fd").unwrap().count(),
        processes: children.iter().map(|child| 1 + children_of(*child).len()).sum(),
        temporary_files: walkdir::WalkDir::new(temporary_folder).into_iter().count(),
        memory_kb: resident.trim().trim_end_matches(" kB").parse().unwrap(),
    }
}

#[test]
fn five_thousand_jobs_leave_nothing_behind() {
    let bench = Bench::new(TWO_RULES);
    let kinds = [
        (RIGHT, Verdict::Passed),
        ("def f(n): return n", Verdict::WrongAnswer),
        ("def f(n): raise KeyError(n)", Verdict::Error),
        ("def f(n:", Verdict::NotLoaded),
        ("import os\ndef f(n): open('litter', 'w').write('x'); os._exit(1)", Verdict::Error),
    ];
    let engine = &bench.engine;
    let run = |jobs: std::ops::Range<usize>| {
        for first in jobs.step_by(100) {
            // The problem is edited now and then, and two jobs run at once, as in a server.
            bench.write("p/problem.yaml", &format!("title: version {}{TWO_RULES}", first % 500));
            let problem = bench.problem();
            let half = |start: usize| {
                for job in start..start + 50 {
                    let (source, verdict) = kinds[job % kinds.len()];
                    assert_eq!(grade(engine, &request(&problem, &format!("{source}\n# {job}"))), [verdict; 2]);
                }
            };
            std::thread::scope(|scope| {
                scope.spawn(|| half(first));
                half(first + 50);
            });
        }
    };
    run(0..500);
    let server = children_of(getpid())[0];
    let temporary_folder = fs::read_link(format!("/proc/{server}/cwd")).unwrap().parent().unwrap().to_owned();
    let early = footprint(&temporary_folder);
    run(500..5000);
    let late = footprint(&temporary_folder);
    let growth = format!("{early:?} became {late:?}");
    assert!(late.descriptors <= early.descriptors && late.processes <= early.processes, "{growth}");
    assert!(late.temporary_files <= early.temporary_files && late.memory_kb <= early.memory_kb + 512, "{growth}");

    drop(bench.engine);
    assert!(children_of(getpid()).is_empty() && !temporary_folder.exists());
}
