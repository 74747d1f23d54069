//! Assembles seccomp filters. The kernel takes longer to install a library's five instructions for
//! each call than we take to grade a submission, so runs of calls are tested as ranges here.

use std::io;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JGT, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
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

/// When a system call is refused. An argument is given by its position, and a mask to apply to it.
pub enum Refuse {
    Always,
    If((u32, u32), Vec<u32>),
    Unless((u32, u32), Vec<u32>),
}

#[derive(Clone, Copy)]
enum Jump {
    Skip(usize),
    Allow,
    Refuse,
}

const NEXT: Jump = Jump::Skip(0);

struct Op(u32, u32, Jump, Jump);

fn load(offset: u32) -> Op {
    Op(BPF_LD | BPF_W | BPF_ABS, offset, NEXT, NEXT)
}

/// Refuses every call but these with `errno`.
pub fn allow_only(calls: impl Iterator<Item = c_long>, errno: i32) -> io::Result<Filter> {
    let mut calls: Vec<u32> = calls.map(|call| call as u32).collect();
    calls.sort_unstable();
    let mut ops = Vec::new();
    for run in calls.chunk_by(|a, b| a + 1 >= *b) {
        ops.push(Op(BPF_JMP | BPF_JGT, run[run.len() - 1], Jump::Skip(1), NEXT));
        ops.push(Op(BPF_JMP | BPF_JGE, run[0], Jump::Allow, Jump::Refuse));
    }
    ops.push(Op(BPF_JMP | BPF_JGE, 0, Jump::Refuse, Jump::Refuse));
    assemble(ops, errno)
}

/// Refuses these with `errno`, and allows the rest.
pub fn refuse(calls: Vec<(c_long, Refuse)>, errno: i32) -> io::Result<Filter> {
    let mut ops = Vec::new();
    for (call, when) in calls {
        let ((position, mask), values, on_match, otherwise) = match when {
            Refuse::Always => {
                ops.push(Op(BPF_JMP | BPF_JEQ, call as u32, Jump::Refuse, NEXT));
                continue;
            }
            Refuse::If(argument, values) => (argument, values, Jump::Refuse, Jump::Allow),
            Refuse::Unless(argument, values) => (argument, values, Jump::Allow, Jump::Refuse),
        };
        let mut tests = vec![load(ARGUMENTS + 8 * position)];
        tests.extend((mask != u32::MAX).then_some(Op(BPF_ALU | BPF_AND, mask, NEXT, NEXT)));
        let test = |(at, value): (usize, &u32)| {
            Op(BPF_JMP | BPF_JEQ, *value, on_match, if at + 1 == values.len() { otherwise } else { NEXT })
        };
        tests.extend(values.iter().enumerate().map(test));
        ops.push(Op(BPF_JMP | BPF_JEQ, call as u32, NEXT, Jump::Skip(tests.len())));
        ops.extend(tests);
    }
    assemble(ops, errno)
}

/// `body` starts with the call's number loaded. Running off its end allows the call.
fn assemble(body: Vec<Op>, errno: i32) -> io::Result<Filter> {
    let mut ops = vec![load(ARCH), Op(BPF_JMP | BPF_JEQ, ARCHITECTURE, NEXT, Jump::Refuse), load(NUMBER)];
    ops.extend(body);
    let allow = ops.len();
    ops.extend(
        [libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_ERRNO | errno as u32].map(|action| Op(BPF_RET, action, NEXT, NEXT)),
    );
    let encode = |(at, Op(code, k, yes, no)): (usize, Op)| {
        let distance = |jump| match jump {
            Jump::Skip(count) => u8::try_from(count),
            Jump::Allow => u8::try_from(allow - at - 1),
            Jump::Refuse => u8::try_from(allow - at),
        };
        Ok(sock_filter {
            code: code as u16,
            jt: distance(yes).map_err(io::Error::other)?,
            jf: distance(no).map_err(io::Error::other)?,
            k,
        })
    };
    ops.into_iter().enumerate().map(encode).collect()
}

#[allow(unsafe_code)]
pub fn is_supported() -> bool {
    // SAFETY: with a null program nothing is installed. A kernel that has filters complains of the address.
    unsafe {
        libc::prctl(libc::PR_SET_SECCOMP, libc::c_ulong::from(libc::SECCOMP_MODE_FILTER), std::ptr::null::<u8>())
    };
    io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
}

/// Allocates nothing, so it may be called between fork and exec.
#[allow(unsafe_code)]
pub fn install(filter: &mut [sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: `program` points at `len` instructions, which the kernel copies before it returns.
    match unsafe {
        libc::prctl(libc::PR_SET_SECCOMP, libc::c_ulong::from(libc::SECCOMP_MODE_FILTER), &raw const program)
    } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
