//! Which system calls a process may make, as two seccomp filters.
//!
//! The first lists what a runtime needs; any other call seems not to exist. The second refuses the
//! harmful uses of those. A fork server goes without it, and each of its forks adds it.

use std::io;
use std::sync::LazyLock;

use libc::*;
use rustix::process::Pid;

use super::bpf::{self, Filter, Refuse};
use crate::sandbox::Role;

/// Stands for the process's own id until that is known. A fork server's harness knows it too.
const OWN_PID: u32 = 0x7fff_1234;
// Missing from `libc` on some targets.
const F_SETSIG: c_int = 10;
const F_SETOWN_EX: c_int = 15;

#[rustfmt::skip]
const NEEDED: &[c_long] = &[
    // Descriptors and files. Landlock decides which files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close, SYS_close_range,
    SYS_openat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_getdents64, SYS_readlinkat, SYS_faccessat, SYS_faccessat2,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_umask, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fcntl, SYS_flock, SYS_ioctl,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    // Threads, and the processes that the second filter forbids.
    SYS_clone, SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_execve, SYS_wait4, SYS_waitid, SYS_setpgid, SYS_exit, SYS_exit_group, SYS_prctl, SYS_prlimit64, SYS_seccomp,
    // Signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigtimedwait, SYS_rt_sigsuspend,
    SYS_sigaltstack, SYS_restart_syscall, SYS_kill, SYS_tkill, SYS_tgkill, SYS_setitimer, SYS_getitimer,
    // Event loops. There is no `connect` or `bind`, so a socket reaches only its own pair.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_socket, SYS_sendto,
    SYS_recvfrom, SYS_recvmsg, SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_shutdown, SYS_socketpair,
    // Time, and facts about itself.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getrusage, SYS_getrandom, SYS_uname, SYS_sysinfo, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid,
    SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getgroups, SYS_getcpu, SYS_capget,
];

/// Older forms of the same calls, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = &[
    SYS_arch_prctl, SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_unlink,
    SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_wait, SYS_alarm, SYS_pause,
    SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_fork, SYS_vfork,
];
/// `renameat`, which `libc` does not name here.
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[c_long] = &[38];

pub fn allowed() -> io::Result<Filter> {
    bpf::allow_only(NEEDED.iter().chain(OLDER).copied(), ENOSYS)
}

pub fn denied(role: Role) -> io::Result<Filter> {
    let whole = |position| (position, u32::MAX);
    let numbers = |values: &[c_int]| values.iter().map(|value| *value as u32).collect();
    let unless_itself = || Refuse::Unless(whole(0), vec![OWN_PID]);
    // Before its third version, Landlock let a file that was opened for reading be emptied.
    let emptying = |position| {
        Refuse::If((position, (O_TRUNC | O_ACCMODE) as u32), numbers(&[O_TRUNC | O_RDONLY, O_TRUNC | O_ACCMODE]))
    };
    let mut calls = vec![
        (SYS_socket, Refuse::Always),
        // A datagram pair could send to any address.
        (SYS_socketpair, Refuse::Unless((1, 0xf), numbers(&[SOCK_STREAM, SOCK_SEQPACKET]))),
        (
            SYS_ioctl,
            Refuse::Unless(
                whole(1),
                [TCGETS, TIOCGWINSZ, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX].map(|request| request as u32).into(),
            ),
        ),
        (SYS_setpgid, Refuse::Always),
        (SYS_kill, unless_itself()),
        (SYS_tkill, unless_itself()),
        (SYS_tgkill, unless_itself()),
        (SYS_prlimit64, Refuse::Unless(whole(0), vec![0])),
        (SYS_prctl, Refuse::If(whole(0), numbers(&[PR_SET_PDEATHSIG]))),
        // These have the kernel send a signal on the caller's behalf, or hold up others' opens.
        (SYS_fcntl, Refuse::If(whole(1), numbers(&[F_SETOWN, F_SETOWN_EX, F_SETSIG, F_SETLEASE, F_NOTIFY]))),
        (SYS_openat, emptying(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, emptying(1)),
    ];
    if role != Role::Compiler {
        calls.push((SYS_clone, Refuse::If((0, CLONE_THREAD as u32), vec![0])));
        #[cfg(target_arch = "x86_64")]
        calls.extend([(SYS_fork, Refuse::Always), (SYS_vfork, Refuse::Always)]);
    }
    bpf::refuse(calls, EPERM)
}

/// The second filter for a fork to install: its instructions as the kernel takes them, in hex.
pub fn fork_filter() -> io::Result<&'static str> {
    static HEX: LazyLock<io::Result<String>> = LazyLock::new(|| {
        let bytes = |op: sock_filter| [&op.code.to_ne_bytes()[..], &[op.jt, op.jf], &op.k.to_ne_bytes()].concat();
        Ok(denied(Role::Harness)?.into_iter().flat_map(bytes).map(|byte| format!("{byte:02x}")).collect())
    });
    HEX.as_deref().map_err(|error| io::Error::other(error.to_string()))
}

pub fn personalise(filter: &mut Filter, pid: Pid) {
    filter.iter_mut().filter(|op| op.k == OWN_PID).for_each(|op| op.k = pid.as_raw_pid().unsigned_abs());
}
