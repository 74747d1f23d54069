//! Tells a process that waits for input from one that computes or sleeps, by the call that each thread is in.

use std::os::unix::fs::MetadataExt;
use std::{fs, io};

use libc::c_long;

use super::proc::{STATE, Stat, read, thread_ids};
use super::user;
use crate::sandbox::os::facts::Activity;

/// What a sleeping thread waits for.
#[derive(PartialEq)]
enum Wait {
    /// With no time limit.
    Descriptor,
    /// With no time limit.
    AnotherThread,
    Time,
}

pub fn of(process: u32, housekeepers: &[&str]) -> Activity {
    // The usual answer, at the least cost.
    if Stat::of(process).field(STATE) == "R" {
        return Activity::Busy;
    }
    look(process, housekeepers).or_else(|_| look_as_its_user(process, housekeepers)).unwrap_or(Activity::Unknown)
}

/// A container's root may not trace another user's processes.
fn look_as_its_user(process: u32, housekeepers: &[&str]) -> io::Result<Activity> {
    user::with_access_of(fs::metadata(format!("/proc/{process}"))?.uid(), || look(process, housekeepers))
}

fn look(process: u32, housekeepers: &[&str]) -> io::Result<Activity> {
    let file = |thread: u32, name: &str| format!("/proc/{process}/task/{thread}/{name}");
    let threads = thread_ids(process);
    let progress = || threads.iter().map(|thread| read(file(*thread, "schedstat"))).collect::<Vec<_>>();
    let (before, mut waits) = (progress(), Vec::new());
    for &thread in &threads {
        match Stat(read(file(thread, "stat"))).field(STATE) {
            "S" if housekeepers.contains(&read(file(thread, "comm")).trim_end()) => {}
            "S" => waits.push(wait_in(&fs::read_to_string(file(thread, "syscall"))?)),
            // Stopped by a signal, or a first thread that has ended before the others.
            "T" | "Z" => waits.push(Wait::Time),
            _ => return Ok(Activity::Busy),
        }
    }
    // One that has run meanwhile may have woken or started another, which we had already passed.
    if progress() != before || thread_ids(process) != threads {
        return Ok(Activity::Busy);
    }
    let only_input_can_wake_it = waits.contains(&Wait::Descriptor) && !waits.contains(&Wait::Time);
    Ok(if only_input_can_wake_it { Activity::AwaitingInput } else { Activity::Asleep })
}

/// `call` is a system call's number, and then its arguments in hexadecimal.
fn wait_in(call: &str) -> Wait {
    let words: Vec<&str> = call.split(' ').collect();
    let argument = |at: usize| u64::from_str_radix(words.get(at + 1)?.trim_start_matches("0x"), 16).ok();
    let is_null = |at: usize| argument(at) == Some(0);
    let is_negative = |at: usize| argument(at).is_some_and(|milliseconds| (milliseconds as i32) < 0);
    match words[0].parse::<c_long>() {
        Ok(libc::SYS_read | libc::SYS_readv) => Wait::Descriptor,
        Ok(libc::SYS_epoll_pwait) if is_negative(3) => Wait::Descriptor,
        Ok(libc::SYS_ppoll) if is_null(2) => Wait::Descriptor,
        Ok(libc::SYS_pselect6) if is_null(4) => Wait::Descriptor,
        #[cfg(target_arch = "x86_64")]
        Ok(libc::SYS_epoll_wait) if is_negative(3) => Wait::Descriptor,
        #[cfg(target_arch = "x86_64")]
        Ok(libc::SYS_poll) if is_negative(2) => Wait::Descriptor,
        #[cfg(target_arch = "x86_64")]
        Ok(libc::SYS_select) if is_null(4) => Wait::Descriptor,
        Ok(libc::SYS_futex) if is_null(3) => Wait::AnotherThread,
        _ => Wait::Time,
    }
}
