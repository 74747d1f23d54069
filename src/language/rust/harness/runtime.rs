//! What the harness needs from below the language: descriptors, live bytes, and where the student's code is.

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::fs::File;
use std::os::fd::FromRawFd;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, Once, OnceLock};

use crate::Fault;

const SIGINT: i32 = 2;

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
static FILES: OnceLock<Vec<String>> = OnceLock::new();
static LAST_PANIC: Mutex<Option<Fault>> = Mutex::new(None);

// SAFETY: these are the C library's own signatures, and the handlers given are plain functions.
unsafe extern "C" {
    safe fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
    safe fn atexit(handler: extern "C" fn()) -> i32;
    safe fn _exit(status: i32) -> !;
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes unchanged to the system's allocator, under the caller's own guarantees.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        LIVE_BYTES.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub fn live_bytes() -> usize {
    LIVE_BYTES.load(Relaxed)
}

/// Standard output, the bell, replies and requests.
pub fn descriptors() -> [File; 4] {
    // SAFETY: the grader opened these for us, and this is called once.
    [1, 3, 4, 5].map(|descriptor| unsafe { File::from_raw_fd(descriptor) })
}

/// From now on, a panic or an interrupt is traced to its line in one of `files`.
pub fn watch(files: Vec<String>) {
    extern "C" fn interrupted(_: i32) {
        // Not safe in a signal handler, but at worst we are killed a moment later, as we would be anyway.
        tell_whereabouts();
        _exit(130)
    }
    if FILES.set(files).is_err() {
        return;
    }
    signal(SIGINT, interrupted);
    std::panic::set_hook(Box::new(|panic| {
        let payload = panic.payload();
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let mut fault = Fault::raised("panic", message.unwrap_or_default().to_owned());
        if fault.message.starts_with("not yet implemented") || fault.message.starts_with("not implemented") {
            fault.cause = "slip";
        }
        let direct = panic.location().and_then(|at| Some((own_file(at.file())?, at.line())));
        fault.frames = direct.map_or_else(frames, |frame| vec![frame]);
        if let Ok(mut last) = LAST_PANIC.lock() {
            // A thread's panic comes before the one that joining it causes.
            last.get_or_insert(fault);
        }
    }));
}

/// Makes `process::exit` say where it was called.
pub fn report_exits() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| _ = atexit(tell_whereabouts));
}

pub fn last_panic() -> Fault {
    LAST_PANIC.lock().ok().and_then(|mut last| last.take()).unwrap_or_else(|| Fault::raised("panic", String::new()))
}

extern "C" fn tell_whereabouts() {
    let lines: String = frames().iter().map(|(file, line)| format!("{file}:{line}\n")).collect();
    eprint!("\n-- stopped at --\n{lines}");
}

fn frames() -> Vec<(String, u32)> {
    let frame = |line: &str| {
        let mut parts = line.trim().strip_prefix("at ")?.split(':');
        Some((own_file(parts.next()?)?, parts.next()?.parse().ok()?))
    };
    Backtrace::force_capture().to_string().lines().rev().filter_map(frame).collect()
}

fn own_file(path: &str) -> Option<String> {
    let matches = |file: &&String| !path.contains("/rustc/") && std::path::Path::new(path).ends_with(file);
    FILES.get()?.iter().filter(matches).max_by_key(|file| file.len()).cloned()
}
