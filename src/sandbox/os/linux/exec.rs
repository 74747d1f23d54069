//! The one `execve` that a confined process may make: the one that starts it.
//!
//! The filter is installed before that call, so it must tell ours from any later one. Ours carries a random key in
//! two arguments that `execve` ignores. The key is gone with the memory that the call replaces.

use std::ffi::{CString, OsStr, c_int};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub struct Exec {
    pub key: [c_int; 2],
    program: CString,
    folder: CString,
    arguments: Strings,
    environment: Strings,
}

/// A list as C takes it: addresses, and a null after them.
struct Strings {
    addresses: Vec<usize>,
    _kept: Vec<CString>,
}

impl Exec {
    /// Runs the file `program` as `invocation` would be run.
    pub fn new(program: &Path, invocation: &std::process::Command) -> io::Result<Exec> {
        let arguments = std::iter::once(invocation.get_program()).chain(invocation.get_args());
        let variables = invocation.get_envs().filter_map(|(name, value)| Some([name, value?].join(OsStr::new("="))));
        let random = RandomState::new().hash_one(());
        // Negative, so that neither half can be taken for the filter's stand-in for a process id.
        let key = [random as c_int | c_int::MIN, (random >> 32) as c_int | c_int::MIN];
        Ok(Exec {
            key,
            program: CString::new(program.as_os_str().as_bytes())?,
            folder: CString::new(invocation.get_current_dir().unwrap_or(Path::new("/")).as_os_str().as_bytes())?,
            arguments: Strings::new(arguments)?,
            environment: Strings::new(variables)?,
        })
    }

    /// Gives the child its folder, a group of its own, and the SIGPIPE that Rust has us ignore. Allocates nothing.
    #[allow(unsafe_code)]
    pub fn move_in(&self) -> io::Result<()> {
        // SAFETY: this installs no handler, and the child's dispositions are its own.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        rustix::process::setpgid(None, None)?;
        Ok(rustix::process::chdir(self.folder.as_c_str())?)
    }

    /// Returns only if it fails. Allocates nothing.
    #[allow(unsafe_code)]
    pub fn run(&self) -> io::Error {
        let (arguments, environment) = (self.arguments.addresses.as_ptr(), self.environment.addresses.as_ptr());
        // SAFETY: the path and every string in both lists end in a null and are owned by `self`, as the lists are.
        unsafe {
            libc::syscall(libc::SYS_execve, self.program.as_ptr(), arguments, environment, self.key[0], self.key[1])
        };
        io::Error::last_os_error()
    }
}

impl Strings {
    fn new(texts: impl Iterator<Item = impl AsRef<OsStr>>) -> io::Result<Strings> {
        let kept: Vec<CString> = texts.map(|text| CString::new(text.as_ref().as_bytes())).collect::<Result<_, _>>()?;
        let addresses = kept.iter().map(|text| text.as_ptr().expose_provenance()).chain([0]).collect();
        Ok(Strings { addresses, _kept: kept })
    }
}
