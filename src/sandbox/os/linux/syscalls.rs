//! Which system calls a process may make, as two seccomp filters.
//!
//! The first lists what a runtime needs; any other call seems not to exist. The second takes away
//! what only a fork server needs, and is separate so that each fork can add it.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use libc::*;
use rustix::process::Pid;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::sandbox::Role;

/// Stands for the process's own id until that is known. A fork server's harness knows it too.
const OWN_PID: u32 = 0x7fff_1234;
// Missing from `libc` on some targets.
const F_SETSIG: c_int = 10;
const F_SETOWN_EX: c_int = 15;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Descriptors and files. Landlock decides which files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close, SYS_close_range,
    SYS_openat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_getdents64, SYS_readlinkat, SYS_faccessat, SYS_faccessat2,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_umask, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fcntl, SYS_flock,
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
    SYS_recvfrom, SYS_recvmsg, SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_shutdown,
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

/// The calls that a filter matches, each when any one of its tests holds, or always if it has none.
type Calls = Vec<(c_long, Vec<Test>)>;
/// An argument's position, a comparison and a value.
type Test = (u8, SeccompCmpOp, u64);

pub fn allowed() -> io::Result<&'static BpfProgram> {
    static FILTER: LazyLock<Result<BpfProgram, BackendError>> = LazyLock::new(|| {
        let mut calls: Calls = HARMLESS.iter().chain(OLDER).map(|&call| (call, vec![])).collect();
        #[allow(clippy::unnecessary_cast, reason = "their type differs between C libraries")]
        calls.push((
            SYS_ioctl,
            [TCGETS, TIOCGWINSZ, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX].map(|request| (1, Eq, request as u64)).into(),
        ));
        // A datagram pair could send to any address.
        calls.push((SYS_socketpair, [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| (1, MaskedEq(0xf), kind as u64)).into()));
        compile(calls, SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow)
    });
    FILTER.as_ref().map_err(|error| io::Error::other(error.to_string()))
}

pub fn denied(role: Role) -> io::Result<BpfProgram> {
    let someone_else = || vec![(0, Ne, u64::from(OWN_PID))];
    // Before its third version, Landlock let a file that was opened for reading be emptied.
    let emptying = |at| {
        [O_RDONLY, O_ACCMODE].map(|mode| (at, MaskedEq((O_TRUNC | O_ACCMODE) as u64), (O_TRUNC | mode) as u64)).into()
    };
    let mut calls: Calls = vec![
        (SYS_socket, vec![]),
        (SYS_setpgid, vec![]),
        (SYS_kill, someone_else()),
        (SYS_tkill, someone_else()),
        (SYS_tgkill, someone_else()),
        (SYS_prlimit64, vec![(0, Ne, 0)]),
        (SYS_prctl, vec![(0, Eq, PR_SET_PDEATHSIG as u64)]),
        // These have the kernel send a signal on the caller's behalf, or hold up others' opens.
        (
            SYS_fcntl,
            [F_SETOWN, F_SETOWN_EX, F_SETSIG, F_SETLEASE, F_NOTIFY].map(|command| (1, Eq, command as u64)).into(),
        ),
        (SYS_openat, emptying(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, emptying(1)),
    ];
    if role != Role::Compiler {
        calls.push((SYS_clone, vec![(0, MaskedEq(CLONE_THREAD as u64), 0)]));
        #[cfg(target_arch = "x86_64")]
        calls.extend([(SYS_fork, vec![]), (SYS_vfork, vec![])]);
    }
    if role == Role::ForkServer {
        calls.push((SYS_execve, vec![]));
    }
    compile(calls, SeccompAction::Allow, SeccompAction::Errno(EPERM as u32)).map_err(io::Error::other)
}

/// The second filter for a fork to install: its instructions as the kernel takes them, in hex.
pub fn fork_filter() -> io::Result<&'static str> {
    static HEX: LazyLock<io::Result<String>> = LazyLock::new(|| {
        let bytes =
            |op: seccompiler::sock_filter| [&op.code.to_ne_bytes()[..], &[op.jt, op.jf], &op.k.to_ne_bytes()].concat();
        Ok(denied(Role::ForkServer)?.into_iter().flat_map(bytes).map(|byte| format!("{byte:02x}")).collect())
    });
    HEX.as_deref().map_err(|error| io::Error::other(error.to_string()))
}

pub fn personalise(filter: &mut BpfProgram, pid: Pid) {
    filter.iter_mut().filter(|op| op.k == OWN_PID).for_each(|op| op.k = pid.as_raw_pid().unsigned_abs());
}

fn compile(calls: Calls, otherwise: SeccompAction, matched: SeccompAction) -> Result<BpfProgram, BackendError> {
    let rule =
        |(at, op, value): Test| SeccompRule::new(vec![SeccompCondition::new(at, SeccompCmpArgLen::Dword, op, value)?]);
    let mut rules = BTreeMap::new();
    for (call, tests) in calls {
        rules.insert(call, tests.into_iter().map(rule).collect::<Result<_, _>>()?);
    }
    SeccompFilter::new(rules, otherwise, matched, std::env::consts::ARCH.try_into()?)?.try_into()
}
