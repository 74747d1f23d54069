//! Finds GCC, and builds the harness with it.

use std::path::{Path, PathBuf};
use std::process::Command;

use include_dir::{Dir, include_dir};

use super::dialect::{Dialect, major};
use crate::digest;
use crate::language::error::LanguageError;
use crate::language::runtimes::Runner;
use crate::language::toolchain::{Toolchain, output};

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/native/harness");

/// The files that are built, in the harness's folder.
pub const HOST: &str = "host";
pub const LIBRARY: &str = "libgrade_harness.so";
/// What a build is called in the folder that it runs in.
pub const SUBMISSION: &str = ".submission";
const SHARED_SOURCES: [&str; 11] = [
    "server.c",
    "serve.c",
    "channel.c",
    "faults.c",
    "bools.c",
    "memory.c",
    "limit.c",
    "chance.c",
    "steps.c",
    "values.c",
    "show.c",
];
const OLDEST_GCC: u32 = 11;

pub fn probe(front: &Path) -> Result<Toolchain, String> {
    if !cfg!(all(target_os = "linux", target_env = "gnu")) {
        return Err("C and C++ are graded only on Linux with glibc".to_owned());
    }
    let ask = |flag: &str| output(Command::new(front).arg(flag).current_dir("/"));
    if ask("--version")?.contains("clang") {
        return Err("it is Clang".to_owned());
    }
    let version = ask("-dumpfullversion")?;
    if major(&version) < Some(OLDEST_GCC) {
        return Err(format!("it is version {version}"));
    }
    // The one on the path may be a wrapper, such as ccache's, which could not work in the sandbox.
    let libgcc = Path::new(&ask("-print-libgcc-file-name")?).canonicalize().map_err(|error| error.to_string())?;
    let prefix = libgcc.ancestors().nth(5).unwrap_or(Path::new("/usr"));
    let mut program = front.canonicalize().map_err(|error| error.to_string())?;
    if !program.starts_with(prefix) || program.ends_with("ccache") {
        let real = prefix.join("bin").join(front.file_name().unwrap_or_default());
        program = real.canonicalize().unwrap_or(program);
    }
    let target = ask("-dumpmachine")?;
    let folders = ["bin", "lib", "lib64", "libexec", "include", &target];
    let mut readable: Vec<PathBuf> = vec!["/usr/local/include".into()];
    readable.extend([prefix, Path::new("/usr")].iter().flat_map(|prefix| folders.map(|folder| prefix.join(folder))));
    Ok(Toolchain::new(program, version, readable))
}

/// The folder of the harness, which is built the first time.
pub fn folder(runner: Runner, gcc: &Toolchain, dialect: Dialect, is_sanitized: bool) -> Result<PathBuf, LanguageError> {
    let name = format!("{} {} {} {is_sanitized}", dialect.gcc_name(), gcc.program.display(), gcc.version);
    runner.folder(&name, |cache| {
        // The host finds its library by the cache's path.
        let place = cache.root().unwrap_or(Path::new("")).as_os_str().as_encoded_bytes();
        let key = digest::of([name.as_bytes(), env!("HARNESSES_DIGEST").as_bytes(), place]);
        cache.folder("harnesses", &key, |folder| {
            HARNESS.extract(folder)?;
            build(gcc, folder, dialect, is_sanitized).map_err(|reason| LanguageError::Unavailable {
                problem: format!("{} cannot build our harness: {reason}", gcc.program.display()),
                remedy: "install glibc's headers, and GCC's libasan and libubsan".to_owned(),
            })
        })
    })
}

fn build(gcc: &Toolchain, folder: &Path, dialect: Dialect, is_sanitized: bool) -> Result<(), String> {
    let start = || {
        let mut command = Command::new(&gcc.program);
        command.current_dir(folder).args(["-O1", "-pthread", "-Wl,--no-as-needed,-z,now"]);
        command
    };
    let mut library = start();
    library.args(["-shared", "-fPIC", "-D_GNU_SOURCE", "-U_FORTIFY_SOURCE", "-fno-builtin", "-o", LIBRARY]);
    library.arg(format!("-DSANITIZED={}", u8::from(is_sanitized))).arg(format!("-DSUBMISSION=\"./{SUBMISSION}\""));
    library.arg(format!("-Wl,-soname,{LIBRARY}"));
    // g++ takes each for C++ unless it is told just before.
    library.args(SHARED_SOURCES.into_iter().flat_map(|source| ["-xc", source]));
    match dialect {
        Dialect::C => library.args(["c.c", "returns.c"]),
        Dialect::Cpp => library.args(["-xc++", "cpp.cpp"]),
    };
    output(library.arg("-ldl"))?;

    // Ours comes before the sanitisers, whose hooks it defines. All are loaded here, so that no fork pays for them.
    let mut host = start();
    host.args(["-o", HOST, "-xc", "host.c", "-xnone", LIBRARY, "-Xlinker", "-rpath", "-Xlinker"]).arg(folder);
    if is_sanitized {
        host.args(["-lasan", "-lubsan"]);
    }
    output(host.arg("-lm")).map(drop)
}
