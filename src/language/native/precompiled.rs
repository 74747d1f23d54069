//! Precompiled headers, which save most of the time that C++ takes to compile.
//!
//! One holds just the system's headers that a source starts with, so it changes nothing of what compiles, and has
//! nothing of any student's in it. It takes seconds to make, so that waits until the same list is seen again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::tokens::{Directive, Lexed};
use crate::digest;
use crate::language::compiled::Compiler;
use crate::language::toolchain::output;
use crate::sandbox::bare_command;

/// Each takes 30 to 130 MB.
const MAX_KEPT: usize = 6;

/// A header to include before `source`, which also includes `ours`. Without one, compiling is only slower.
pub fn header_for(compiler: &Compiler, source: &Lexed, ours: Option<&Path>, flags: &[&str]) -> Option<PathBuf> {
    let mut names: Vec<&str> = source.directives.iter().map_while(system_header).collect();
    names.sort_unstable();
    names.dedup();
    // C's own headers are quick to read.
    if names.iter().all(|name| name.ends_with(".h") && !name.contains('/')) {
        return None;
    }
    let mut text: String = names.iter().map(|name| format!("#include <{name}>\n")).collect();
    if let Some(ours) = ours {
        text.push_str(&format!("#include \"{}\"\n", ours.display()));
    }
    let folder = compiler.harness.join("precompiled");
    let header = folder.join(format!("{}.h", digest::of(flags.iter().chain([&text.as_str()]))));
    let compiled = header.with_extension("h.gch");
    if let Ok(file) = File::open(&compiled) {
        let _ = file.set_modified(SystemTime::now());
        return Some(header);
    }
    let Ok(seen_before) = File::open(&header) else {
        fs::create_dir_all(&folder).and_then(|()| File::create_new(&header)).ok()?;
        return None;
    };
    // Any other build goes on without it meanwhile.
    seen_before.try_lock().ok()?;
    fs::write(&header, text).ok()?;
    let unfinished = header.with_extension("part");
    let mut gcc = bare_command(&compiler.toolchain.program);
    gcc.env("PATH", std::env::var_os("PATH")?).current_dir(&folder);
    gcc.args(flags).arg("-xc++-header").arg(&header).arg("-o").arg(&unfinished);
    if output(&mut gcc).is_err() || fs::rename(&unfinished, &compiled).is_err() {
        let _ = fs::remove_file(unfinished);
        return None;
    }
    let _ = trim(&folder);
    Some(header)
}

/// It is compiled outside the sandbox, so its name must be one that can lead only into the system's folders.
fn system_header<'s>(directive: &Directive<'s>) -> Option<&'s str> {
    let name = directive.included().filter(|_| directive.is_before_any_code && directive.rest.starts_with('<'))?;
    let stem = name.strip_suffix(".h").unwrap_or(name);
    let is_plain = !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    (is_plain || name == "bits/stdc++.h").then_some(name)
}

/// The headers' text stays, as a compiler that has just been given one falls back on that.
fn trim(folder: &Path) -> io::Result<()> {
    let mut kept = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "gch") {
            kept.push((entry.metadata()?.modified()?, entry.path()));
        }
    }
    kept.sort();
    kept.iter().rev().skip(MAX_KEPT).try_for_each(|(_, path)| fs::remove_file(path))
}
