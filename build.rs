use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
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
