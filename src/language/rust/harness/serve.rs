//! Answers one request after another. The grader's `language/protocol.rs` describes them.

use std::io::{BufRead, BufReader};
use std::process::{ExitCode, Termination};
use std::sync::atomic::Ordering::Relaxed;

use crate::call::{Call, Stub};
use crate::hashing::HashKeys;
use crate::steps::Steps;
use crate::value::{Class, Value};
use crate::{channel, classes, memory, thrown};

const PANIC_STATUS: i32 = 101;
/// A heap or a stack that has grown further than this could leave the next case less room.
const MAX_REUSED_PAGES: std::ffi::c_long = 1024;

pub struct Submission {
    /// One for each of the interface's entries, and then those that the classes name.
    pub stubs: &'static [Stub],
    pub classes: &'static [Class],
    pub main: Stub,
    /// The folder that it was compiled in.
    pub built_in: &'static str,
    /// Whether one thread might read input while another holds the output's lock, so that a flush would hang.
    pub may_hold_stdout: bool,
}

pub fn serve(submission: &Submission) -> i32 {
    thrown::watch(submission.built_in);
    let stubs = submission.stubs;
    classes::introduce(submission.classes, Box::new(move |stub, values| Call::make(stubs[stub], values, &[]).0));
    // The standard streams' buffers are made now, and not taken for a case's leak.
    channel::flush();
    let _ = std::io::stdin();
    let requests = channel::descriptor(channel::REQUESTS);
    let mut lines = BufReader::new(&*requests).lines().map_while(Result::ok);
    let (mut keys, mut is_fresh) = (None, true);
    while channel::ring(is_fresh) {
        let header = lines.next().unwrap_or_default();
        let [task, seed, marks_prompts] = header.split(' ').collect::<Vec<_>>()[..] else { break };
        let seed = seed.parse().unwrap_or_default();
        channel::MARKS_READS.store(marks_prompts == "true", Relaxed);
        channel::FLUSHES_BEFORE_READS.store(!submission.may_hold_stdout, Relaxed);
        if keys.is_none() && task != "program" {
            thrown::watch_exits();
        }
        let keys = keys.get_or_insert_with(|| HashKeys::find(seed));
        keys.restart(seed);
        if task == "program" {
            run_program(submission.main);
        }
        let live_before = memory::live_bytes();
        channel::send(r#""loaded""#);
        let mut steps = Steps::new(stubs);
        for line in lines.by_ref().take_while(|line| !line.is_empty()) {
            channel::send(&thrown::catch(|| steps.act(&line)).unwrap_or_else(|error| error.0));
            if line == "again" {
                keys.restart(seed);
            }
        }
        let is_dropped = thrown::catch(|| drop(steps)).is_ok();
        channel::flush();
        let left_nothing = memory::live_bytes() == live_before && memory::pages_touched() < MAX_REUSED_PAGES;
        is_fresh = is_dropped && left_nothing && keys.can_restart();
    }
    1
}

fn run_program(main: Stub) -> ! {
    memory::IS_COUNTING.store(false, Relaxed);
    if let Err(error) = thrown::catch(|| Call::make(main, &[], &[]).0.map_err(std::panic::resume_unwind)) {
        channel::send(&error.0);
    }
    std::process::exit(PANIC_STATUS)
}

/// Ends the program as returning `result` from its `main` would.
pub fn exit(result: impl Termination) -> Value {
    fn with_code(code: ExitCode) -> Value {
        std::process::exit((0..=u8::MAX).find(|status| ExitCode::from(*status) == code).map_or(1, i32::from))
    }
    with_code(result.report())
}
