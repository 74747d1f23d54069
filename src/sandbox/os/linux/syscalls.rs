//! Which system calls a process may make, as two seccomp filters.
//!
//! The first lists what a runtime needs, and which of that the supervisor hears of; any other call seems not to exist.
//! The second refuses the harmful uses of those. A fork server goes without it, and each of its forks adds it.

use std::io;

use libc::*;
use rustix::process::Pid;

use super::bpf::Action::{self, Allow, Fail, Kill, Notify, Pretend};
use super::bpf::{self, Filter, Rule, argument};
use crate::sandbox::os::facts::Means;

/// Stands for the process's own id until that is known. A fork server's harness knows it too.
const OWN_PID: c_int = 0x7fff_1234;
const REFUSE: Action = Fail(EPERM);
// Missing from `libc` on some targets.
const F_SETSIG: c_int = 10;
const F_SETOWN_EX: c_int = 15;
const IS_X86: bool = cfg!(target_arch = "x86_64");
const SENDFILE: c_long = if IS_X86 { 40 } else { 71 };
const FADVISE64: c_long = if IS_X86 { 221 } else { 223 };
pub const RENAMEAT: c_long = if IS_X86 { 264 } else { 38 };

#[rustfmt::skip]
const NEEDED: &[c_long] = &[
    // Descriptors and files. Landlock decides which files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close, SYS_close_range,
    SYS_openat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_getdents64, SYS_readlinkat, SYS_faccessat, SYS_faccessat2,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_umask, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fcntl, SYS_flock, SYS_ioctl, SYS_statfs,
    SYS_fstatfs, SYS_preadv, SYS_pwritev, SYS_copy_file_range, SENDFILE, FADVISE64,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier, SYS_mincore,
    // Threads, and the processes that the second filter forbids.
    SYS_clone, SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_execve, SYS_wait4, SYS_waitid, SYS_setpgid, SYS_exit, SYS_exit_group, SYS_prctl, SYS_prlimit64, SYS_seccomp,
    // Signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigtimedwait, SYS_rt_sigsuspend,
    SYS_sigaltstack, SYS_restart_syscall, SYS_kill, SYS_tkill, SYS_tgkill, SYS_setitimer, SYS_getitimer,
    // Event loops. There is no `connect` or `bind`, so a socket reaches only its own pair.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_socket, SYS_sendto,
    SYS_recvfrom, SYS_recvmsg, SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_shutdown, SYS_socketpair,
    SYS_sendmsg,
    // Time, and facts about itself.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getrusage, SYS_getrandom, SYS_uname, SYS_sysinfo, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid,
    SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getgroups, SYS_getcpu, SYS_capget, SYS_getresuid, SYS_getresgid,
    SYS_getpriority, SYS_sched_getparam, SYS_sched_getscheduler,
];

/// Older forms of the same calls, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = &[
    SYS_arch_prctl, SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_unlink,
    SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_wait, SYS_alarm, SYS_pause,
    SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_fork, SYS_vfork,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[c_long] = &[RENAMEAT];

/// Landlock has no say over these.
const METADATA: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];
const RENAMES: &[c_long] = &[
    SYS_renameat2,
    RENAMEAT,
    #[cfg(target_arch = "x86_64")]
    SYS_rename,
];
/// With the position of their flags.
const OPENS: &[(c_long, u32)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];
/// With the position of the signal.
const KILLS: [(c_long, u32); 3] = [(SYS_kill, 1), (SYS_tkill, 1), (SYS_tgkill, 2)];

/// Which programs a process may start.
#[derive(Clone, Copy)]
pub enum Starts {
    Nothing,
    /// Its own, once: an `execve` that has this key in the two arguments after its usual three.
    Itself([c_int; 2]),
    Anything,
}

/// The first filter, for a process that has a supervisor.
pub fn supervised(means: Means) -> io::Result<Filter> {
    let mut rules = vec![
        Rule::new(SYS_mmap, Notify).when(argument(3).masked(MAP_STACK).is_not(&[0])),
        Rule::new(SYS_clone, Notify).when(argument(0).masked(CLONE_THREAD).is_not(&[0])),
        Rule::new(SYS_exit, Notify),
        Rule::new(SYS_mkdirat, Notify),
        #[cfg(target_arch = "x86_64")]
        Rule::new(SYS_mkdir, Notify),
    ];
    for &(call, flags) in OPENS {
        rules.push(Rule::new(call, Notify).when(argument(flags).masked(O_ACCMODE | O_CREAT).is_not(&[0])));
    }
    for (call, signal) in KILLS {
        rules.push(Rule::new(call, Notify).when(argument(signal).is(&[SIGTERM, SIGHUP, SIGXCPU])));
    }
    if let Means::Landlock { version } = means {
        rules.extend(METADATA.iter().chain(&[SYS_truncate]).map(|&call| Rule::new(call, Notify)));
        // The first Landlock refuses every move from one folder to another.
        if version == 1 {
            rules.extend(RENAMES.iter().map(|&call| Rule::new(call, Notify)));
        }
    }
    allowing(rules, means)
}

/// The first filter, where there can be no supervisor.
pub fn unsupervised(means: Means) -> io::Result<Filter> {
    match means {
        // Copying a file sets its mode, and must not fail for that.
        Means::Landlock { .. } => allowing(METADATA.iter().map(|&call| Rule::new(call, Pretend)).collect(), means),
        Means::SeparateUser => allowing(Vec::new(), means),
    }
}

fn allowing(mut rules: Vec<Rule>, means: Means) -> io::Result<Filter> {
    // Whatever copies extended attributes takes this for a disk that has none.
    rules.extend([SYS_listxattr, SYS_llistxattr, SYS_flistxattr].map(|call| Rule::new(call, Fail(ENOTSUP))));
    let mut calls = [NEEDED, OLDER].concat();
    if means == Means::SeparateUser {
        calls.extend(METADATA.iter().chain(&[SYS_truncate]));
    }
    bpf::filter(rules, &calls, Fail(ENOSYS))
}

/// The second filter.
pub fn refusing(starts: Starts) -> io::Result<Filter> {
    let requests = [TCGETS, TIOCGWINSZ, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    let mut rules = vec![
        Rule::new(SYS_socket, REFUSE),
        Rule::new(SYS_sendmsg, REFUSE),
        // A datagram pair could send to any address.
        Rule::new(SYS_socketpair, REFUSE).when(argument(1).masked(0xf).is_not(&[SOCK_STREAM, SOCK_SEQPACKET])),
        Rule::new(SYS_ioctl, REFUSE).when(argument(1).is_not(&requests)),
        Rule::new(SYS_setpgid, REFUSE),
        Rule::new(SYS_prctl, REFUSE).when(argument(0).is(&[PR_SET_PDEATHSIG])),
        // These have the kernel send a signal on the caller's behalf, or hold up others' opens.
        Rule::new(SYS_fcntl, REFUSE).when(argument(1).is(&[F_SETOWN, F_SETOWN_EX, F_SETSIG, F_SETLEASE, F_NOTIFY])),
        // Its limits are ours to set. Contest code asks for more stack out of habit, and already has plenty.
        Rule::new(SYS_prlimit64, REFUSE).when(argument(0).is_not(&[0, OWN_PID])),
        Rule::new(SYS_prlimit64, Allow).when_null(2),
        Rule::new(SYS_prlimit64, Pretend),
    ];
    for (call, signal) in KILLS {
        rules.push(Rule::new(call, REFUSE).when(argument(0).is_not(&[OWN_PID])));
        // It dies as it wished, but by a signal that tells this from being killed from outside.
        rules.push(Rule::new(call, Kill).when(argument(signal).is(&[SIGKILL])));
    }
    // Before its third version, Landlock let a file that was opened for reading be emptied.
    for &(call, flags) in OPENS {
        let emptying = argument(flags).masked(O_TRUNC | O_ACCMODE).is(&[O_TRUNC | O_RDONLY, O_TRUNC | O_ACCMODE]);
        rules.push(Rule::new(call, REFUSE).when(emptying));
    }
    if let Starts::Itself([first, second]) = starts {
        rules.push(Rule::new(SYS_execve, Allow).when(argument(3).is(&[first])).when(argument(4).is(&[second])));
    }
    if !matches!(starts, Starts::Anything) {
        rules.extend([
            // A thread that did this would become a process that does not die with us.
            Rule::new(SYS_execve, REFUSE),
            Rule::new(SYS_clone, REFUSE).when(argument(0).masked(CLONE_THREAD).is(&[0])),
            #[cfg(target_arch = "x86_64")]
            Rule::new(SYS_fork, REFUSE),
            #[cfg(target_arch = "x86_64")]
            Rule::new(SYS_vfork, REFUSE),
        ]);
    }
    bpf::filter(rules, &[], Allow)
}

/// The second filter for a fork to install, as the kernel takes it.
pub fn fork_filter() -> io::Result<Vec<u8>> {
    let bytes = |op: sock_filter| [&op.code.to_ne_bytes()[..], &[op.jt, op.jf], &op.k.to_ne_bytes()].concat();
    Ok(refusing(Starts::Nothing)?.into_iter().flat_map(bytes).collect())
}

pub fn personalise(filter: &mut Filter, pid: Pid) {
    for op in filter.iter_mut().filter(|op| op.k == OWN_PID as u32) {
        op.k = pid.as_raw_pid().unsigned_abs();
    }
}
