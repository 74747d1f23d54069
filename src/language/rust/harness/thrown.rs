//! Errors, which all unwind: the student's panics, and the replies that we throw. And where their code was.

use std::backtrace::Backtrace;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind, resume_unwind};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use crate::value::Quoted;

const SIGINT: i32 = 2;
const MAX_FRAMES: usize = 200;
const STUBS_FILE: &str = "__grade.rs";

/// The folder that the student's files were compiled in.
static BUILT_IN: OnceLock<&str> = OnceLock::new();
static PANIC: Mutex<Option<(ThreadId, ErrorReply)>> = Mutex::new(None);

// SAFETY: these are the C library's own signatures, and the handlers given are plain functions.
unsafe extern "C" {
    safe fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
    safe fn atexit(handler: extern "C" fn()) -> i32;
    safe fn _exit(status: i32) -> !;
}

pub struct ErrorReply(pub String);

impl ErrorReply {
    /// `fields` are the rest of the error, as JSON.
    fn new(fields: &str, message: &str) -> ErrorReply {
        ErrorReply(format!(r#"{{"raised":{{{fields},"message":{}}}}}"#, Quoted(&format!("{message:.10000}"))))
    }

    fn of_panic(message: &str, trace: &str) -> ErrorReply {
        ErrorReply::new(&format!(r#""kind":"panic","trace":{}"#, Quoted(trace)), message)
    }
}

/// Ends the step, with `line` as its reply.
pub fn throw_reply(line: &str) -> ! {
    resume_unwind(Box::new(ErrorReply(line.to_owned())))
}

pub fn throw(fields: &str, message: &str) -> ! {
    resume_unwind(Box::new(ErrorReply::new(fields, message)))
}

/// For a step that cannot be put to the code as it is written.
pub fn throw_unfit(message: &str) -> ! {
    throw(r#""cause":"missing""#, message)
}

pub fn throw_unusable() -> ! {
    throw_unfit(
        "this step needs an object that has been moved, or is still borrowed. Take it by `&`, or derive `Clone`",
    )
}

/// Goes on with the error, if one was caught.
pub fn or_throw<T>(result: thread::Result<T>) -> T {
    result.unwrap_or_else(|payload| resume_unwind(payload))
}

pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, ErrorReply> {
    let result = catch_unwind(AssertUnwindSafe(work));
    let panic = PANIC.lock().unwrap_or_else(PoisonError::into_inner).take();
    result.map_err(|payload| match (payload.downcast::<ErrorReply>(), panic) {
        (Ok(ours), _) => *ours,
        (Err(_), Some((_, theirs))) => theirs,
        (Err(_), None) => ErrorReply::of_panic("", ""),
    })
}

/// From now on, a panic or an interrupt is traced to the student's lines.
pub fn watch(built_in: &'static str) {
    extern "C" fn interrupted(_: i32) {
        // Not safe in a signal handler, but at worst we are killed a moment later, as we would be anyway.
        tell_whereabouts();
        _exit(130)
    }
    BUILT_IN.get_or_init(|| built_in);
    signal(SIGINT, interrupted);
    std::panic::set_hook(Box::new(note_panic));
}

/// Makes `process::exit` say where it was called.
pub fn watch_exits() {
    atexit(tell_whereabouts);
}

fn note_panic(panic: &PanicHookInfo) {
    let payload = panic.payload();
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    // A library's paths are absolute. Only the last line of a trace can have a column, that of the panic's own place.
    let trace = match panic.location().filter(|place| !place.file().starts_with('/')) {
        // A function that tracks its caller, as any `index` does, has blamed the stub.
        Some(place) if place.file().ends_with(STUBS_FILE) => format!("{}{place}", own_frames()),
        Some(place) => place.to_string(),
        None => own_frames(),
    };
    let this_thread = thread::current().id();
    let mut noted = PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    // Another thread's panic is the cause of this one. An earlier one in this thread was caught.
    if noted.as_ref().is_none_or(|(thread, _)| *thread == this_thread) {
        *noted = Some((this_thread, ErrorReply::of_panic(message.unwrap_or_default(), &trace)));
    }
}

extern "C" fn tell_whereabouts() {
    eprint!("\n-- stopped at --\n{}", own_frames());
}

/// `FILE:LINE:` on a line for each, innermost first.
fn own_frames() -> String {
    let own_frame = |line: &str| {
        let place = line.split_once(BUILT_IN.get()?)?.1;
        Some(format!("{}\n", place.trim_end_matches(|c: char| c.is_ascii_digit())))
    };
    Backtrace::force_capture().to_string().lines().filter_map(own_frame).take(MAX_FRAMES).collect()
}
