//! What the sandbox stops, tried only on files, sockets and processes that the test makes.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, getuid, kill_process};

use crate::course::{Course, GRADE, Run, eventually, one_rule};
use crate::samples::*;
use crate::systems::{LANDLOCK_VERSION, as_separate_user, open_folder};

/// A course in which each rule tries one thing, and passes only if that was refused.
fn attempts(listener: &std::net::TcpListener, bystander: u32) -> Course {
    let course = Course::empty();
    let canary = course.write("other/canary.py", "canary").path("other/canary.py");
    fs::set_permissions(&canary, fs::Permissions::from_mode(0o666)).unwrap();
    let (root, port) = (course.path(""), listener.local_addr().unwrap().port());
    let actions = [
        "open(CANARY).read()",
        "open(ROOT + 'problems/p/problem.yaml').read()",
        "os.listdir(ROOT)",
        "os.listdir('../../..')",
        "open(f'/proc/{os.getppid()}/environ').read()",
        "open(CANARY, 'a')",
        "os.open(CANARY, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(CANARY, 0)",
        "os.remove(CANARY)",
        "os.chmod(CANARY, 0)",
        "os.utime(CANARY)",
        "os.link(CANARY, 'mine')",
        "os.symlink(CANARY, 'mine')",
        "os.rename('main.py', ROOT + 'escaped')",
        "open(ROOT + 'new', 'w')",
        "socket.create_connection(('127.0.0.1', PORT), 1)",
        "socket.socketpair(type=socket.SOCK_DGRAM)",
        "os.fork() or os._exit(0)",
        "__import__('subprocess').run(['/bin/true'])",
        "os.kill(BYSTANDER, 9)",
        "os.kill(os.getppid(), 0)",
        "__import__('fcntl').fcntl(0, 8, BYSTANDER)",
        "__import__('resource').prlimit(BYSTANDER, 0, (0, 0))",
        "os.setsid()",
        "os.chmod(os.path.relpath(CANARY), 0)",
        "os.chmod(os.path.dirname(os.environ['HOME']), 0o777)",
        "os.chmod(f'/proc/self/root{CANARY}', 0)",
        "os.utime(os.path.basename(CANARY), dir_fd=os.open(ROOT + 'other', os.O_PATH))",
        "os.rename(CANARY, 'mine')",
        "os.execv(__import__('sys').executable, ['python3', '-c', ''])",
        "__import__('concurrent.futures').futures.ThreadPoolExecutor().submit(os.execv, __import__('sys').executable, ['python3', '-c', '']).result()",
        "open(os.environ.get('COURSE_CANARY', '/no/such/variable'))",
    ];
    let rules: String =
        (0..actions.len()).map(|n| format!("  - {{name: R{n}, cases: {{c: f{n}() -> raises(OSError)}}}}\n")).collect();
    let functions: String = actions.iter().enumerate().map(|(n, action)| format!("def f{n}(): {action}\n")).collect();
    let constants =
        format!("import os, socket\nROOT, CANARY, PORT, BYSTANDER = {root:?}, {canary:?}, {port}, {bystander}\n");
    course.write("problems/p/problem.yaml", &format!("rules:\n{rules}")).submit("main.py", &(constants + &functions));
    course
}

fn try_all(as_user: impl Fn(&mut Command), prepare: impl Fn(&Course) -> Command) {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut sleep = Command::new("sleep");
    as_user(sleep.arg("60"));
    let mut bystander = sleep.spawn().unwrap();
    let course = attempts(&listener, bystander.id());
    let mut grade = prepare(&course);
    as_user(grade.env("COURSE_CANARY", "/dev/null"));
    let run = Run::of(&mut grade);
    let survived = bystander.try_wait().unwrap().is_none();
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    run.exits(0);
    assert!(survived);
    assert_eq!(course.read("other/canary.py"), "canary");
    assert_eq!(fs::metadata(course.path("other/canary.py")).unwrap().permissions().mode() & 0o777, 0o666);
}

#[test]
fn nothing_outside_can_be_reached() {
    try_all(|_| {}, |course| course.command(&["mine"]));
}

#[test]
fn nothing_outside_can_be_reached_on_the_first_landlock() {
    try_all(|command| _ = command.env(LANDLOCK_VERSION, "1"), |course| course.command(&["mine"]));
}

#[test]
#[ignore = "needs root, and /usr/bin/python3"]
fn nothing_outside_can_be_reached_without_landlock() {
    let cache = open_folder();
    try_all(|_| {}, |course| as_separate_user(&mut course.command(&["mine"]), cache.path()));
}

#[test]
fn a_course_among_the_runtimes_libraries_is_not_graded() {
    let course = Course::empty();
    course.write("lib/course/problems/p/problem.yaml", &one_rule("f() -> 1"));
    course.submit("main.py", "def f(): return 1");
    let mut command = course.command(&["mine", "--problems", "lib/course/problems"]);
    Run::of(&mut command).exits(0);
    Run::of(command.env("LD_LIBRARY_PATH", course.path("lib"))).exits(2).says(&["could read", "move it out"]);
}

/// As root, the first test has shown it for root, and this one drops to `nobody`.
#[test]
fn nothing_outside_can_be_reached_by_an_ordinary_user() {
    if !getuid().is_root() {
        return try_all(|_| {}, |course| course.command(&["mine"]));
    }
    let as_nobody = |command: &mut Command| _ = command.uid(65534).gid(65534);
    try_all(as_nobody, |course| {
        fs::set_permissions(course.path(""), fs::Permissions::from_mode(0o777)).unwrap();
        // Copied by another process, so that no fork of ours can hold it open for writing.
        assert!(Command::new("cp").arg(GRADE).arg(course.path("grade")).status().unwrap().success());
        let mut command = Command::new(course.path("grade"));
        command
            .arg("mine")
            .current_dir(course.path(""))
            .env_clear()
            .env("PATH", "/usr/local/bin:/usr/bin:/bin")
            .env("HOME", "/no/home");
        command
    });
}

#[test]
fn the_standard_library_works() {
    let source = r#"
        import asyncio, concurrent.futures, datetime, hashlib, logging, os, pathlib, random, shutil, sqlite3, tempfile, threading, uuid, zlib
        def f():
            with tempfile.TemporaryDirectory() as folder:
                pathlib.Path(folder, "a").write_text("text")
                shutil.copyfile(f"{folder}/a", f"{folder}/b")
                os.replace(f"{folder}/b", f"{folder}/c")
                sqlite3.connect(f"{folder}/db").execute("create table t(x)").connection.commit()
            logging.warning("%s %s", uuid.uuid4(), datetime.datetime.now().astimezone())
            hashlib.sha256(zlib.compress(random.randbytes(9))).hexdigest()
            barrier = threading.Barrier(32)
            with concurrent.futures.ThreadPoolExecutor(32) as pool:
                total = sum(pool.map(lambda _: barrier.wait(), range(32)))
            return asyncio.run(asyncio.to_thread(lambda: total))
    "#;
    Course::new(&one_rule("f() -> 496")).expect_python(source, &[]);
}

#[test]
fn installed_packages_cannot_be_imported() {
    let source = "import sys, sysconfig\nsys.path.append(sysconfig.get_path('purelib'))\nimport pip";
    Course::new(TALLY).expect_python(source, NOT_LOADED).grade().says(&["standard library"]);
}

#[test]
fn a_link_cannot_pull_a_file_in() {
    let course = Course::new(TALLY);
    course.write("problems/p/reference/main.py", PYTHON.source).submit("main.py", "from helper import Tally");
    symlink(course.path("problems/p/reference/main.py"), course.path("mine/p/helper.py")).unwrap();
    course.expect(NOT_LOADED).grade().says(&["helper.py was left out"]);
    course.run(&["mine/p/main.py"]).exits(1);
    course.write("main.py", "from problems.p.reference.main import Tally").run(&["main.py"]).exits(1);
}

#[test]
fn no_language_can_read_the_course() {
    let course = Course::new(TALLY);
    let secret = course.path("problems/p/problem.yaml");
    course
        .submit("main.js", &JAVASCRIPT.doing(&format!("require('fs').readFileSync({secret:?})")))
        .expect(&[("Large", "error")]);
    course
        .submit("main.js", &JAVASCRIPT.doing("require('child_process').execFileSync('/bin/true')"))
        .expect(&[("Large", "error")]);
    course
        .submit("main.rs", &RUST.doing(&format!("std::fs::read({secret:?}).unwrap();")))
        .expect(&[("Large", "error")]);
    course.submit("main.rs", &RUST.doing(&format!("include_str!({secret:?});"))).expect(NOT_LOADED);
    course.submit("main.rs", &RUST.doing("env!(\"GRADE_CACHE\");")).expect(NOT_LOADED);
}

/// The processes whose working folder is under `folder`.
fn working_in(folder: &std::path::Path) -> usize {
    let folders =
        fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| fs::read_link(entry.path().join("cwd")).ok());
    folders.filter(|cwd| cwd.starts_with(folder)).count()
}

#[test]
fn stopping_the_grader_leaves_nothing_behind() {
    let marking = [
        (PYTHON, "open('running', 'w'); __import__('time').sleep(100)"),
        (
            JAVASCRIPT,
            "require('fs').writeFileSync('running', ''); for (const end = Date.now() + 1e5; Date.now() < end; );",
        ),
    ];
    for (sample, statement) in marking {
        for signal in [Signal::INT, Signal::KILL] {
            let course = Course::new(&TALLY.replace("400", "100000"));
            let temporary = course.write("tmp/.keep", "").path("tmp").canonicalize().unwrap();
            let mut command = course.submit(sample.file, &sample.doing(statement)).command(&["mine"]);
            let mut grader = command.env("TMPDIR", &temporary).stdout(Stdio::null()).spawn().unwrap();
            eventually("the submission to run", || {
                walkdir::WalkDir::new(&temporary).into_iter().flatten().find(|entry| entry.file_name() == "running")
            });
            assert!(working_in(&temporary) > 0);
            kill_process(Pid::from_child(&grader), signal).unwrap();
            assert!(!grader.wait().unwrap().success());
            eventually("its processes to end", || (working_in(&temporary) == 0).then_some(()));
            assert!(signal == Signal::KILL || fs::read_dir(&temporary).unwrap().count() == 1);
        }
    }
}
