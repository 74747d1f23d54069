//! A throw-away course folder, and the `grade` binary run inside it.
#![cfg_attr(feature = "plain-unix", allow(dead_code))]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const GRADE: &str = env!("CARGO_BIN_EXE_grade");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Course {
    folder: tempfile::TempDir,
    /// Its URL, if it is on PostgreSQL. It is made when a command first needs it.
    #[cfg(all(feature = "server", not(feature = "plain-unix")))]
    pub database: std::sync::OnceLock<Option<String>>,
}

pub struct Run {
    pub code: i32,
    pub out: String,
    /// Both streams.
    pub text: String,
}

impl Course {
    pub fn empty() -> Course {
        Course {
            folder: tempfile::tempdir().unwrap(),
            #[cfg(all(feature = "server", not(feature = "plain-unix")))]
            database: Default::default(),
        }
    }

    /// A course whose one problem is `p`.
    pub fn new(problem: &str) -> Course {
        let course = Course::empty();
        course.write("problems/p/problem.yaml", problem);
        course
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    /// A cache of its own, but for the harnesses, which take seconds to build.
    pub fn own_cache(&self) -> PathBuf {
        let (own, harnesses) = (self.path("cache"), shared_cache().join("harnesses"));
        fs::create_dir_all(&harnesses).unwrap();
        fs::create_dir_all(&own).unwrap();
        // It is there already from the second run on.
        let _ = std::os::unix::fs::symlink(harnesses, own.join("harnesses"));
        own
    }

    pub fn write(&self, path: &str, text: &str) -> &Course {
        self.write_bytes(path, textwrap::dedent(text).trim_start_matches('\n').as_bytes())
    }

    pub fn write_bytes(&self, path: &str, bytes: &[u8]) -> &Course {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// The text of every file under `folder`.
    pub fn read_all(&self, folder: &str) -> String {
        let files = walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        files.filter_map(|entry| fs::read_to_string(entry.path()).ok()).collect()
    }

    /// Makes `source` the only file of the submission `mine`.
    pub fn submit(&self, file: &str, source: &str) -> &Course {
        let _ = fs::remove_dir_all(self.path("mine"));
        self.write(&format!("mine/p/{file}"), source)
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(GRADE);
        command.args(args).current_dir(self.folder.path()).stdin(Stdio::null());
        isolate(&mut command);
        #[cfg(all(feature = "server", not(feature = "plain-unix")))]
        if let ["serve" | "users" | "worker", ..] = args
            && let Some(url) = self.postgres()
        {
            command.env("GRADE_DATABASE", url);
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn grade(&self) -> Run {
        self.run(&["mine"])
    }

    pub fn json(&self) -> Run {
        self.run(&["mine", "--format", "json"])
    }

    /// Exactly the rules in `failed` must fail, with those verdicts.
    #[track_caller]
    pub fn expect(&self, failed: &[(&str, &str)]) -> &Course {
        let run = self.json();
        assert_eq!(failures(&run.result()), owned(failed), "{}", self.grade().text);
        run.exits(i32::from(!failed.is_empty()));
        self
    }

    #[track_caller]
    pub fn expect_python(&self, source: &str, failed: &[(&str, &str)]) -> &Course {
        self.submit("main.py", source).expect(failed)
    }
}

/// Keeps the user's settings and cache out of a test.
pub fn isolate(command: &mut Command) {
    for name in [
        "GRADE_PROBLEMS",
        "GRADE_DATABASE",
        "GRADE_SERVER",
        "GRADE_TOKEN",
        "GRADE_NO_SANDBOX",
        "GITHUB_STEP_SUMMARY",
        "NO_COLOR",
    ] {
        command.env_remove(name);
    }
    command.env("GRADE_CACHE", shared_cache());
}

pub fn shared_cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let out = String::from_utf8(stdout).unwrap();
        Run { code: status.code().unwrap(), text: out.clone() + &String::from_utf8(stderr).unwrap(), out }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Run {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    /// However the lines happen to wrap.
    #[track_caller]
    pub fn says(&self, phrases: &[&str]) -> &Run {
        for phrase in phrases {
            assert!(unwrapped(&self.text).contains(&unwrapped(phrase)), "no {phrase:?} in:\n{}", self.text);
        }
        self
    }

    #[track_caller]
    pub fn omits(&self, phrases: &[&str]) -> &Run {
        for phrase in phrases {
            assert!(!self.text.contains(phrase), "{phrase:?} in:\n{}", self.text);
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON:\n{}", self.text))
    }

    #[track_caller]
    pub fn result(&self) -> Value {
        let results = self.json()["results"].take();
        assert_eq!(results.as_array().unwrap().len(), 1);
        results[0].clone()
    }
}

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn failures(result: &Value) -> Vec<(String, String)> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let rules = result["rules"].as_array().unwrap().iter();
    rules.filter(|rule| rule["verdict"] != "passed").map(|rule| (text(&rule["name"]), text(&rule["verdict"]))).collect()
}

pub fn owned(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|(a, b)| (a.to_string(), b.to_string())).collect()
}

/// A problem whose one rule, `R`, has one case.
pub fn one_rule(steps: &str) -> String {
    let steps: String = steps.lines().map(|step| format!("        {step}\n")).collect();
    format!("rules:\n  - name: R\n    cases:\n      c: |\n{steps}")
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Waits for something that should come soon. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
