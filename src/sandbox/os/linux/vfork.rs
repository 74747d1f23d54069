//! Starts a child in our own memory, and waits until it has executed a program, as `posix_spawn` does.
//!
//! To copy that memory for a fork takes a twentieth of the time of grading one submission, and far more in a server.

use std::ffi::{c_int, c_void};
use std::io;
use std::mem::MaybeUninit;

use rustix::process::{Pid, WaitOptions, waitpid};

const STACK_BYTES: usize = 96 << 10;

struct Task<'a> {
    run: &'a mut dyn FnMut() -> io::Error,
    failure: Option<io::Error>,
}

/// `run` returns only if it fails.
///
/// # Safety
/// `run` must make system calls only. It must take no lock, allocate nothing and never panic.
#[allow(unsafe_code)]
pub unsafe fn start(run: &mut dyn FnMut() -> io::Error) -> io::Result<Pid> {
    extern "C" fn child(task: *mut c_void) -> c_int {
        // SAFETY: it is the `task` below, whose thread is suspended.
        let task = unsafe { &mut *task.cast::<Task>() };
        task.failure = Some((task.run)());
        // To return would end it as a thread, for which it must ask its supervisor: the thread that waits for it.
        // SAFETY: this runs no handlers, and ends the child alone.
        unsafe { libc::_exit(1) }
    }
    let mut stack: Box<[MaybeUninit<u128>]> = Box::new_uninit_slice(STACK_BYTES / size_of::<u128>());
    let mut task = Task { run, failure: None };
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: this thread stands still until the child is done with `stack` and `task`. A signal that reaches the child
    // meanwhile is one that our whole group got, and our handlers only note it.
    let pid = unsafe { libc::clone(child, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut task).cast()) };
    let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
    let Some(failure) = task.failure else { return Ok(pid) };
    rustix::io::retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty()))?;
    Err(failure)
}
