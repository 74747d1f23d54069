//! What `/proc` tells of one process.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::process::Pid;

use super::activity;
use super::proc::{CHILDREN_TIMES, FLAGS, OWN_TIMES, STATE, Stat, THREADS, read, thread_ids};
use crate::sandbox::os::facts::{Activity, Usage};

/// Among the flags, once a signal has begun to end the process.
const PF_SIGNALED: u64 = 0x400;

pub struct Meter {
    pid: u32,
    /// By their ids. A thread vanishes from `/proc` as it ends, so its last reading is kept.
    threads: HashMap<u32, Thread>,
    ended: Times,
    /// Never less than before, though a process that has been reaped tells nothing.
    running: Duration,
    /// How long our own thread had waited for a CPU at the last reading.
    our_waiting: Option<Duration>,
    has_needed_us: bool,
    waiting_for_us: Duration,
}

#[derive(Clone, Copy, Default)]
struct Times {
    running: Duration,
    waiting: Duration,
}

struct Thread {
    times: Times,
    /// Since the reading before.
    has_run: bool,
}

impl Meter {
    pub fn new(pid: Pid) -> Meter {
        Meter {
            pid: pid.as_raw_pid().unsigned_abs(),
            threads: HashMap::new(),
            ended: Times::default(),
            running: Duration::ZERO,
            our_waiting: None,
            has_needed_us: false,
            waiting_for_us: Duration::ZERO,
        }
    }

    pub fn usage(&mut self) -> Usage {
        let alive = thread_ids(self.pid);
        for &thread in &alive {
            self.read_thread(thread);
        }
        for (_, thread) in self.threads.extract_if(|id, _| !alive.contains(id)) {
            self.ended.add(thread.times);
        }
        let mut total = self.ended;
        self.threads.values().for_each(|thread| total.add(thread.times));
        // Coarser, but it misses no thread, however short its life.
        let whole = Stat::of(self.pid).time(OWN_TIMES);
        self.running = self.running.max(total.running).max(whole);
        self.read_our_waiting();
        Usage { running: self.running, waiting: total.waiting + self.waiting_for_us, threads: alive.len() }
    }

    /// The running time of a process and of all that it has started. Waiting is not measured.
    pub fn usage_with_children(&mut self) -> Usage {
        let (mut running, mut pending) = (Duration::ZERO, vec![self.pid]);
        // Parents come first, so a child that is reaped meanwhile is missed once, and never counted twice.
        while let Some(process) = pending.pop() {
            let stat = Stat::of(process);
            running += stat.time(OWN_TIMES) + stat.time(CHILDREN_TIMES);
            for thread in thread_ids(process) {
                let children = read(format!("/proc/{process}/task/{thread}/children"));
                pending.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            }
        }
        self.running = self.running.max(running);
        Usage { running: self.running, ..Usage::default() }
    }

    pub fn activity(&self, housekeepers: &[&str]) -> Activity {
        activity::of(self.pid, housekeepers)
    }

    /// Whether a thread is in the midst of a wait for a CPU, which the kernel counts only once it is over.
    pub fn is_kept_waiting(&self) -> bool {
        let is_ready = |id: &u32| Stat(read(format!("/proc/{}/task/{id}/stat", self.pid))).field(STATE) == "R";
        self.threads.iter().any(|(id, thread)| !thread.has_run && is_ready(id))
    }

    /// Whether a signal is ending the process, or has ended it. It must not have been reaped.
    pub fn was_killed(&self) -> bool {
        Stat::of(self.pid).number(FLAGS) & PF_SIGNALED != 0
    }

    /// The most memory that it has really used, in bytes.
    pub fn peak_memory(&self) -> u64 {
        let peak = |thread: u32| {
            let status = read(format!("/proc/{}/task/{thread}/status", self.pid));
            status.split_once("\nVmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()
        };
        // Any thread tells, but for a first one that has ended before the others.
        peak(self.pid).or_else(|| thread_ids(self.pid).into_iter().find_map(peak)).unwrap_or(0) << 10
    }

    /// False if that cannot be told.
    pub fn has_closed_its_output(&self) -> bool {
        match fs::read_link(format!("/proc/{}/fd/1", self.pid)) {
            Ok(name) => !is_anonymous(&name),
            Err(error) => error.kind() == std::io::ErrorKind::NotFound,
        }
    }

    /// The files that it has deleted but holds open, other than the anonymous ones that we gave it.
    pub fn deleted_files(&self) -> Vec<fs::Metadata> {
        let mut files = HashMap::new();
        for descriptor in fs::read_dir(format!("/proc/{}/fd", self.pid)).into_iter().flatten().flatten() {
            let path = descriptor.path();
            if let Ok(file) = fs::metadata(&path)
                && file.is_file()
                && file.nlink() == 0
                && fs::read_link(&path).is_ok_and(|name| !is_anonymous(&name))
            {
                files.insert(file.ino(), file);
            }
        }
        files.into_values().collect()
    }

    pub(super) fn read_thread(&mut self, id: u32) {
        let Some(times) = Times::at(format!("/proc/{}/task/{id}/schedstat", self.pid)) else { return };
        let has_run = self.threads.get(&id).is_none_or(|before| before.times.running != times.running);
        self.threads.insert(id, Thread { times, has_run });
    }

    /// A process that waits for its supervisor seems asleep, though it is we who are waiting for a CPU.
    pub(super) fn note_that_it_needed_us(&mut self) {
        self.has_needed_us = true;
    }

    fn read_our_waiting(&mut self) {
        let now = Times::at("/proc/thread-self/schedstat".to_owned()).unwrap_or_default().waiting;
        let before = self.our_waiting.replace(now).unwrap_or(now);
        if std::mem::take(&mut self.has_needed_us) {
            self.waiting_for_us += now.saturating_sub(before);
        }
    }
}

fn is_anonymous(file: &std::path::Path) -> bool {
    file.to_string_lossy().starts_with("/memfd:")
}

/// How many threads there are in the process that has this one.
pub fn thread_count(thread: u32) -> usize {
    Stat::of(thread).number(THREADS) as usize
}

impl Times {
    fn at(schedstat: String) -> Option<Times> {
        let text = read(schedstat);
        let mut times = text.split(' ').map(|field| field.parse().ok().map(Duration::from_nanos));
        Some(Times { running: times.next()??, waiting: times.next()?? })
    }

    fn add(&mut self, more: Times) {
        self.running += more.running;
        self.waiting += more.waiting;
    }
}
