use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // Files that are built into the program: adding one must rebuild it too.
    for folder in ["problems", "submissions", "src/language", "src/cli/templates", "src/server/pages/assets"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    // To fix up a relocatable program's tables, and to load GCC's unwinder, takes a fifteenth of the time that grading
    // one submission does.
    let is_set_to = |name, value| env::var(name).is_ok_and(|its| its == value);
    if is_set_to("CARGO_CFG_TARGET_OS", "linux") && is_set_to("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
        if is_set_to("PROFILE", "release") {
            gather_the_start()?;
        }
    }
    // To hash the harnesses on every run would cost a fair part of grading one submission.
    let mut hasher = DefaultHasher::new();
    for language in entries(Path::new("src/language"))? {
        let harness = language.join("harness");
        if harness.is_dir() {
            hash_folder(&harness, &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=HARNESSES_DIGEST={:016x}", hasher.finish());
    Ok(())
}

/// Puts the functions that grading one submission calls side by side, so that few pages are needed. See docs/speed.md.
fn gather_the_start() -> io::Result<()> {
    println!("cargo::rerun-if-changed=start-order.txt");
    let listed = fs::read_to_string("start-order.txt")?;
    // Another compiler gives other hashes. Without them, a name stands for every instance of a generic function.
    let unhashed: BTreeSet<&str> = listed.lines().filter_map(|name| Some(name.rsplit_once("17h")?.0)).collect();
    let sections = |name: &str| format!(".text.{name}* .text.unlikely.{name}*\n");
    // Each paragraph has what one more kind of submission adds, and is kept together.
    let together = |names: &str| format!("*({})", names.lines().map(sections).collect::<String>());
    let exact: String = listed.split("\n\n").map(together).collect();
    let alike: String = unhashed.into_iter().map(sections).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let script = out.join("start.ld");
    fs::write(&script, format!("SECTIONS {{ .text.start : {{ {exact} *({alike}) }} }} INSERT BEFORE .text;"))?;
    let argument = format!("-T{}", script.display());
    if linker_takes(&argument, &out)? {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// Neither mold nor gold reads such a script.
fn linker_takes(argument: &str, out: &Path) -> io::Result<bool> {
    let variable = |name| env::var(name).unwrap_or_default();
    fs::write(out.join("empty.rs"), "fn main() {}")?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(out.join("empty.rs")).arg("--out-dir").arg(out).args(["--target", &variable("TARGET")]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Ok(rustc.arg(format!("-Clink-arg={argument}")).output()?.status.success())
}

fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    for path in entries(folder)? {
        path.hash(hasher);
        if path.is_dir() { hash_folder(&path, hasher)? } else { fs::read(&path)?.hash(hasher) }
    }
    Ok(())
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
