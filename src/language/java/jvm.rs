//! Finds a JDK, readies the harness for it, and says how to start that.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, process};

use include_dir::{Dir, include_dir};

use crate::language::error::LanguageError;
use crate::language::runtimes::Runner;
use crate::language::toolchain::{Search, Toolchain, output};
use crate::sandbox::Command;

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/java/harness");

pub const SEARCH: Search =
    Search { variable: "GRADE_JAVA", programs: &["java"], wanted: "a JDK, version 17 or later", probe };

const JAR: &str = "harness.jar";
/// The classes that the compiler, the harness and the usual submission load, ready to be mapped into memory.
const ARCHIVE: &str = "classes.jsa";
const LAUNCHER: &str = "_grade.Launcher";
const EXPORTS: &str = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED";
#[rustfmt::skip]
const FLAGS: [&str; 16] = [
    "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0",
    "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:-UseContainerSupport", "-XX:+DisableAttachMechanism",
    "-XX:CICompilerCount=2", EXPORTS,
    // The JVM's warnings would go to the submission's output.
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC", "-Djava.awt.headless=true",
    // The JVM does not heed `TMPDIR`.
    "-Djava.io.tmpdir=.",
];
/// They sleep on timers, yet never wake the program. Linux keeps 15 bytes of a name.
#[rustfmt::skip]
const HOUSEKEEPERS: [&str; 8] = [
    "VM Thread", "VM Periodic Tas", "C1 CompilerThre", "C2 CompilerThre", "Common-Cleaner", "Monitor Deflati",
    "Sweeper thread", "Service Thread",
];
/// The first thread's, as at most contests.
const STACK_MB: u64 = 64;
/// What the JVM needs besides that and the heap: classes, compiled code, and its other threads' stacks.
const OWN_MB: u64 = 256;
const MAX_YOUNG_MB: u64 = 64;

pub struct Jvm {
    pub toolchain: Arc<Toolchain>,
    /// Its name tells it from any other.
    pub harness: PathBuf,
}

impl Jvm {
    pub fn prepare(runner: Runner) -> Result<Jvm, LanguageError> {
        let toolchain = runner.toolchain(&SEARCH)?;
        let build = |folder: &Path| {
            build_harness(&toolchain.program, folder)
                .map_err(|reason| LanguageError::Broken(format!("the Java harness could not be built: {reason}")))
        };
        Ok(Jvm { harness: runner.harness(&HARNESS, &toolchain, build)?, toolchain })
    }

    /// `role` and `jars` are the harness's arguments. Objects that last, even one array, may fill all of `heap_mb`.
    pub fn command(&self, role: &str, jars: &[String], heap_mb: u64, flags: &[&str]) -> Command {
        let young_mb = (heap_mb / 8).clamp(4, MAX_YOUNG_MB);
        let mut args: Vec<OsString> = FLAGS.iter().chain(flags).map(Into::into).collect();
        let sizes =
            [("-Xms", heap_mb + young_mb), ("-Xmx", heap_mb + young_mb), ("-Xmn", young_mb), ("-Xss", STACK_MB)];
        args.extend(sizes.map(|(flag, mb)| format!("{flag}{mb}m").into()));
        // The launcher has sized the first thread by `-Xss`. This is for the rest.
        args.push("-XX:ThreadStackSize=8192".into());
        let mut archive = OsString::from("-XX:SharedArchiveFile=");
        archive.push(self.harness.join(ARCHIVE));
        if self.harness.join(ARCHIVE).exists() {
            args.push(archive);
        }
        // With `-jar`, it would take milliseconds to open a file whose classes are all in the archive.
        args.extend(["-cp".into(), self.harness.join(JAR).into(), LAUNCHER.into(), role.into()]);
        args.extend(jars.iter().map(Into::into));
        Command {
            program: self.toolchain.program.clone(),
            args,
            env: vec![("MALLOC_ARENA_MAX", "1".into()), ("LC_ALL", "C.UTF-8".into())],
            readable: self.toolchain.readable.iter().chain([&self.harness]).cloned().collect(),
            sparse_memory: true,
            overhead_mb: young_mb + STACK_MB + OWN_MB,
            last_words: Duration::from_millis(200),
            housekeepers: &HOUSEKEEPERS,
            ..Command::default()
        }
    }
}

/// Runs one of the JDK's programs on files of our own, without the options that the user keeps for theirs.
fn trusted(program: &Path) -> process::Command {
    let mut command = process::Command::new(program);
    for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"] {
        command.env_remove(variable);
    }
    command
}

fn build_harness(java: &Path, folder: &Path) -> Result<(), String> {
    let tool = |name: &str| {
        let mut command = trusted(&java.with_file_name(name));
        command.current_dir(folder).args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData"]);
        command
    };
    let sources = HARNESS.files().map(|file| file.path()).filter(|path| path.extension() == Some("java".as_ref()));
    output(tool("javac").args(["-d", ".", "-XDstringConcat=inline", EXPORTS]).args(sources))?;
    output(tool("jar").args(["--create", "--no-compress", "--file", JAR, "_grade"]))?;

    let launch = |flags: &[&str], role: &str| {
        let mut command = trusted(java);
        command.current_dir(folder).args(FLAGS).arg("-XX:TieredStopAtLevel=1").args(flags);
        output(command.arg("-cp").arg(folder.join(JAR)).args([LAUNCHER, role]))
    };
    launch(&[], "survey")?;
    // Not every JDK can make an archive. Without one, it is only slower.
    if launch(&[&format!("-XX:ArchiveClassesAtExit={ARCHIVE}")], "rehearse").is_err() {
        let _ = fs::remove_file(folder.join(ARCHIVE));
    }
    Ok(())
}

fn probe(front: &Path) -> Result<Toolchain, String> {
    let mut command = trusted(front);
    let shown = command.args(["-XshowSettings:properties", "-version"]).output().map_err(|error| error.to_string())?;
    let settings = String::from_utf8_lossy(&shown.stderr);
    let property = |name: &str| settings.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
    let (home, version) = property("java.home").zip(property("java.version")).ok_or("it is not Java")?;
    let major = version.split(['.', '-']).next().and_then(|major| major.parse::<u32>().ok());
    if major < Some(17) {
        return Err(format!("it is version {version}"));
    }
    let home = PathBuf::from(home);
    if !home.join("bin/javac").exists() {
        return Err("it is only a runtime, with no `javac`".to_owned());
    }
    let mut readable = vec![home.clone()];
    // Distributions keep some of its settings under `/etc`, and its libraries beside others, behind links.
    let links =
        ["conf", "lib"].into_iter().flat_map(|folder| walkdir::WalkDir::new(home.join(folder)).follow_links(true));
    let targets = links.flatten().filter(|entry| entry.path_is_symlink()).flat_map(|link| link.path().canonicalize());
    readable.extend(targets.filter(|target| !target.starts_with(&home)));
    Ok(Toolchain::new(home.join("bin/java"), version.to_owned(), readable))
}
