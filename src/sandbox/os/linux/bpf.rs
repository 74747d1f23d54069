//! Assembles seccomp filters. The kernel takes longer to install a library's five instructions for
//! each call than we take to grade a submission, so runs of calls are tested as ranges here.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JGT, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_int, c_long,
    c_ulong, sock_filter,
};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;
// Offsets in the kernel's `seccomp_data`. An argument's low half comes first.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

pub type Filter = Vec<sock_filter>;

#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    /// With this `errno`.
    Fail(c_int),
    /// The call succeeds, and does nothing.
    Pretend,
    /// The call waits for whoever holds the filter's listener.
    Notify,
    /// The process dies of SIGSYS.
    Kill,
}

/// What becomes of a call whose arguments pass every test. The first rule that fits decides.
pub struct Rule {
    call: c_long,
    tests: Vec<Test>,
    action: Action,
}

/// Some bits of one of a call's arguments.
#[derive(Clone, Copy)]
pub struct Bits {
    offset: u32,
    mask: u32,
}

pub struct Test {
    bits: Bits,
    values: Vec<u32>,
    must_match: bool,
}

/// The low half of the argument at `position`, which is all of an `int`.
pub fn argument(position: u32) -> Bits {
    Bits { offset: ARGUMENTS + 8 * position, mask: u32::MAX }
}

impl Bits {
    pub fn masked(self, mask: c_int) -> Bits {
        Bits { mask: mask as u32, ..self }
    }

    pub fn is(self, values: &[c_int]) -> Test {
        Test { bits: self, values: values.iter().map(|value| *value as u32).collect(), must_match: true }
    }

    pub fn is_not(self, values: &[c_int]) -> Test {
        Test { must_match: false, ..self.is(values) }
    }
}

impl Rule {
    pub fn new(call: c_long, action: Action) -> Rule {
        Rule { call, tests: Vec::new(), action }
    }

    pub fn when(mut self, test: Test) -> Rule {
        self.tests.push(test);
        self
    }

    pub fn when_null(self, position: u32) -> Rule {
        let low = argument(position);
        let high = Bits { offset: low.offset + 4, ..low };
        self.when(low.is(&[0])).when(high.is(&[0]))
    }

    /// Starts with the call's number loaded, and leaves it loaded if the rule does not fit.
    fn assemble(&self) -> io::Result<Filter> {
        // Built from the end, so that the length of each jump is known.
        let mut body = vec![give(self.action)];
        for test in self.tests.iter().rev() {
            let mut ops = vec![load(test.bits.offset)];
            if test.bits.mask != u32::MAX {
                ops.push(statement(BPF_ALU | BPF_AND, test.bits.mask));
            }
            let (pass, fail) = (0, body.len());
            let (on_match, on_none) = if test.must_match { (pass, fail) } else { (fail, pass) };
            for (at, value) in test.values.iter().enumerate() {
                let left = test.values.len() - at - 1;
                ops.push(jump(BPF_JEQ, *value, left + on_match, if left == 0 { on_none } else { 0 })?);
            }
            body = [ops, body].concat();
        }
        if !self.tests.is_empty() {
            body.push(load(NUMBER));
        }
        Ok([vec![jump(BPF_JEQ, self.call as u32, 0, body.len())?], body].concat())
    }
}

/// Follows `rules`, then allows `calls`, and does `otherwise` with the rest.
pub fn filter(mut rules: Vec<Rule>, calls: &[c_long], otherwise: Action) -> io::Result<Filter> {
    let mut plain = Vec::new();
    for &call in calls {
        if rules.iter().any(|rule| rule.call == call) {
            rules.push(Rule::new(call, Action::Allow));
        } else {
            plain.push(call as u32);
        }
    }
    // The kernel tries a new filter on every call that there is, to remember the answers, until it meets an argument.
    // That takes longer than a case's own calls take to pass through the filter.
    let mut ops = vec![load(ARGUMENTS)];
    ops.extend([load(ARCH), jump(BPF_JEQ, ARCHITECTURE, 1, 0)?, give(Action::Fail(libc::ENOSYS)), load(NUMBER)]);
    ops.extend(allow_ranges(plain)?);
    for rule in &rules {
        ops.extend(rule.assemble()?);
    }
    ops.push(give(otherwise));
    Ok(ops)
}

/// Any other call runs off the end.
fn allow_ranges(mut calls: Vec<u32>) -> io::Result<Filter> {
    calls.sort_unstable();
    let runs: Vec<&[u32]> = calls.chunk_by(|a, b| a + 1 >= *b).collect();
    let mut ops = Vec::new();
    for (at, run) in runs.iter().enumerate() {
        let to_allow = 2 * (runs.len() - at - 1) + 1;
        ops.push(jump(BPF_JGT, run[run.len() - 1], 1, 0)?);
        ops.push(jump(BPF_JGE, run[0], to_allow, to_allow + 1)?);
    }
    ops.extend([statement(BPF_JMP | BPF_JA, 1), give(Action::Allow)]);
    Ok(ops)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn jump(comparison: u32, value: u32, skip_if_so: usize, skip_if_not: usize) -> io::Result<sock_filter> {
    let distance = |skip: usize| u8::try_from(skip).map_err(io::Error::other);
    Ok(sock_filter { jt: distance(skip_if_so)?, jf: distance(skip_if_not)?, ..statement(BPF_JMP | comparison, value) })
}

fn give(action: Action) -> sock_filter {
    let result = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Notify => libc::SECCOMP_RET_USER_NOTIF,
        Action::Kill => libc::SECCOMP_RET_KILL_PROCESS,
    };
    statement(BPF_RET, result)
}

#[allow(unsafe_code)]
pub fn is_supported() -> bool {
    // SAFETY: with a null program nothing is installed. A kernel that has filters complains of the address.
    unsafe { libc::prctl(libc::PR_SET_SECCOMP, c_ulong::from(libc::SECCOMP_MODE_FILTER), std::ptr::null::<u8>()) };
    io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
}

/// Allocates nothing, so a child may call it before it executes its program.
#[allow(unsafe_code)]
pub fn install(filter: &mut [sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: `program` points at `len` instructions, which the kernel copies before it returns.
    match unsafe { libc::prctl(libc::PR_SET_SECCOMP, c_ulong::from(libc::SECCOMP_MODE_FILTER), &raw const program) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Like [`install`]. It installs nothing before Linux 5.7, or where a container's own filter has the one listener.
#[allow(unsafe_code)]
pub fn install_with_listener(filter: &mut [sock_filter]) -> Option<OwnedFd> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // The second flag does nothing here, but is refused by the kernels whose listeners cannot let a call go on.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    // SAFETY: as in `install`. What the call returns is a new descriptor, which nothing else owns.
    unsafe {
        let listener = libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program);
        (listener >= 0).then(|| OwnedFd::from_raw_fd(listener as c_int))
    }
}
