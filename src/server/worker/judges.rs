//! The threads that judge.

use std::io;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};

use tokio::sync::{oneshot, watch};

use crate::engine::{Engine, Request};
use crate::judge::{Event, Options};
use crate::outcome::{Record, Verdict};
use crate::report::{self, Detail};
use crate::sandbox::Cancel;
use crate::server::problems::Version;
use crate::server::work::Work;

/// As large as a command's own, on which the judge is otherwise run.
const STACK_BYTES: usize = 8 << 20;

pub struct Task {
    pub version: Arc<Version>,
    /// A [`Work`], as JSON.
    pub files: String,
    pub options: Options,
    pub cancel: Cancel,
    /// The record so far.
    pub progress: watch::Sender<Record>,
}

pub struct Judges {
    tasks: mpsc::Sender<(Task, oneshot::Sender<Record>)>,
    threads: Vec<JoinHandle<()>>,
}

impl Judges {
    pub fn start(engine: Arc<Engine>, count: usize) -> io::Result<Judges> {
        let (tasks, waiting) = mpsc::channel::<(Task, oneshot::Sender<Record>)>();
        let waiting = Arc::new(Mutex::new(waiting));
        let mut threads = Vec::new();
        for _ in 0..count {
            let (engine, waiting) = (engine.clone(), waiting.clone());
            let next = move || waiting.lock().unwrap_or_else(PoisonError::into_inner).recv();
            threads.push(thread::Builder::new().name("judge".to_owned()).stack_size(STACK_BYTES).spawn(move || {
                while let Ok((task, answer)) = next() {
                    let judged = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| task.judge(&engine)));
                    if let Ok(Some(record)) = judged {
                        let _ = answer.send(record);
                    }
                }
            })?);
        }
        Ok(Judges { tasks, threads })
    }

    /// There is no answer if the task is cancelled, or a bug of ours ends it.
    pub fn judge(&self, task: Task) -> oneshot::Receiver<Record> {
        let (answer, answered) = oneshot::channel();
        let _ = self.tasks.send((task, answer));
        answered
    }

    /// Waits until no thread is using the engine.
    pub fn finish(self) {
        drop(self.tasks);
        for thread in self.threads {
            let _ = thread.join();
        }
    }
}

impl Task {
    fn judge(self, engine: &Engine) -> Option<Record> {
        let problem = self.version.problem.clone();
        let work = serde_json::from_str::<Work>(&self.files).map_err(|error| error.to_string());
        let submission = match work.and_then(|work| work.submission(&problem).map_err(|error| error.to_string())) {
            Ok(submission) => submission,
            // It suited the problem when it was handed in, so it is the problem that has changed.
            Err(reason) => return Some(self.options.summary(&problem).unjudged(Verdict::Ungraded, &reason)),
        };
        let request = Request { problem, submission, options: self.options };
        let outcome = engine.grade(&request, &self.cancel, &mut |event| match event {
            Event::Opened(outcome) => _ = self.progress.send_replace(report::record(outcome, Detail::Usual)),
            Event::Judged(rule) => self.progress.send_modify(|record| {
                record.rules.push(report::rule_record(rule, &request.submission.code.entry, Detail::Usual));
            }),
        });
        Some(report::record_with_remedy(&outcome.ok()?, Detail::Usual, "Submit runs them all."))
    }
}
