//! The descriptors that the grader gave us, and the marks that tell it what has been printed.

use std::fs::File;
use std::io::{IoSliceMut, Read, Seek, SeekFrom, Write};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

const STDIN: i32 = 0;
const STDOUT: i32 = 1;
const BELL: i32 = 3;
const REPLIES: i32 = 4;
pub const REQUESTS: i32 = 5;

pub static MARKS_READS: AtomicBool = AtomicBool::new(false);
pub static FLUSHES_BEFORE_READS: AtomicBool = AtomicBool::new(false);

// SAFETY: this is the C library's own signature, and an `IoSliceMut` is an `iovec`.
unsafe extern "C" {
    fn readv(descriptor: i32, buffers: *mut IoSliceMut, count: i32) -> isize;
}

pub fn descriptor(number: i32) -> ManuallyDrop<File> {
    // SAFETY: the grader opened it for us, and it is never closed.
    ManuallyDrop::new(unsafe { File::from_raw_fd(number) })
}

/// Says that the last request is finished, and waits for the next. False if none will come.
pub fn ring(is_reusable: bool) -> bool {
    let mut bell = descriptor(BELL);
    bell.write_all(if is_reusable { b"+" } else { b"-" }).is_ok() && bell.read_exact(&mut [0]).is_ok()
}

pub fn send(reply: &str) {
    static PRINTED: AtomicU64 = AtomicU64::new(0);
    flush();
    let _ = descriptor(REPLIES).write_all(format!("{}{reply}\n", mark("printed", &PRINTED)).as_bytes());
}

pub fn flush() {
    let _ = std::io::stdout().flush();
}

/// A line that says how long the output is, or nothing if that is what was `last` said.
fn mark(name: &str, last: &AtomicU64) -> String {
    match descriptor(STDOUT).seek(SeekFrom::End(0)) {
        Ok(length) if last.swap(length, Relaxed) != length => format!("{{\"{name}\":{length}}}\n"),
        _ => String::new(),
    }
}

/// Takes the place of the C library's, to see when the student's code asks for input.
#[unsafe(no_mangle)]
unsafe extern "C" fn read(from: i32, start: *mut u8, size: usize) -> isize {
    static MARKED: AtomicU64 = AtomicU64::new(0);
    // SAFETY: the caller has room for `size` bytes.
    let buffer = unsafe { std::slice::from_raw_parts_mut(start, size) };
    // SAFETY: there is one buffer.
    let fill = |buffer: &mut [u8]| unsafe { readv(from, &mut IoSliceMut::new(buffer), 1) };
    if from != STDIN || !MARKS_READS.load(Relaxed) {
        return fill(buffer);
    }
    if FLUSHES_BEFORE_READS.load(Relaxed) {
        flush();
    }
    let _ = descriptor(REPLIES).write_all(mark("read", &MARKED).as_bytes());
    // A line at a time, as from a terminal, so that each `read_line` comes here.
    let count = fill(&mut buffer[..size.min(1024)]);
    let line_end = buffer[..count.max(0) as usize].iter().position(|byte| *byte == b'\n');
    let kept = line_end.map_or(count, |at| at as isize + 1);
    if descriptor(STDIN).seek_relative((kept - count) as i64).is_ok() { kept } else { count }
}
