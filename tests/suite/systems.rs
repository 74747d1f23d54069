//! Makes this machine look like a poorer one, to one command and what it starts.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

pub const LANDLOCK_VERSION: &str = "GRADE_TEST_LANDLOCK_VERSION";

/// Installs a seccomp filter that has one action for one call, and runs the rest of its arguments.
const FILTER: &str = r#"
import ctypes, os, platform, struct, sys
call, action, flags = map(int, sys.argv[1:4])
ops = [(0x20, 0, 0, 0), (0x15, 0, 1, call), (6, 0, 0, action), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *op) for op in ops))
libc, long = ctypes.CDLL(None), ctypes.c_long
assert libc.prctl(38, long(1), long(0), long(0), long(0)) == 0
seccomp = {"x86_64": 317, "aarch64": 277}[platform.machine()]
result = libc.syscall(long(seccomp), long(1), long(flags), struct.pack("HP", len(ops), ctypes.addressof(code)))
assert result >= 0
os.set_inheritable(result, True)
os.execvp(sys.argv[4], sys.argv[4:])
"#;

/// `command`, as the last arguments of `wrapper`.
pub fn wrapped(wrapper: &[&str], command: &Command) -> Command {
    let mut outer = Command::new(wrapper[0]);
    outer.args(&wrapper[1..]).arg(command.get_program()).args(command.get_args()).stdin(Stdio::null());
    outer.current_dir(command.get_current_dir().unwrap());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => outer.env(name, value),
            None => outer.env_remove(name),
        };
    }
    outer
}

/// `command`, once the shell has run `line`.
pub fn after(line: &str, command: &Command) -> Command {
    wrapped(&["bash", "-c", &format!("{line} && exec \"$@\""), "bash"], command)
}

/// Asking for Landlock fails with `errno`.
pub fn with_landlock_failing(errno: i32, command: &Command) -> Command {
    wrapped(&["python3", "-c", FILTER, "444", &(0x5_0000 | errno).to_string(), "0"], command)
}

/// `grade` without Landlock, in a course that is closed to other users.
pub fn as_separate_user(command: &mut Command, cache: &Path) -> Command {
    set_mode(command.get_current_dir().unwrap(), 0o700);
    without_landlock(command.env("GRADE_CACHE", cache))
}

/// As in a container on a kernel that lacks it: with Docker's usual capabilities, and a Python that all can reach.
pub fn without_landlock(command: &Command) -> Command {
    let powers = "--bounding-set=-all,+chown,+dac_override,+fowner,+kill,+setgid,+setuid";
    let mut command = wrapped(&["setpriv", powers], &with_landlock_failing(libc::ENOSYS, command));
    // Cargo's leads into its own toolchain, which may be in a closed home.
    command.env("GRADE_PYTHON", "/usr/bin/python3").env_remove("LD_LIBRARY_PATH");
    command
}

/// As in a container whose own filter has the one listener that a process may have. No call has the number 9999.
pub fn without_a_listener(command: &Command) -> Command {
    wrapped(&["python3", "-c", FILTER, "9999", &0x7fc0_0000.to_string(), "8"], command)
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

/// A throw-away folder that every user can read.
pub fn open_folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    set_mode(folder.path(), 0o755);
    folder
}
