//! Which of the two languages, and how GCC is to compile it.

use crate::language::code::Job;
use crate::language::toolchain::Toolchain;

/// Those that point at a real mistake. `int xs[0]` and `qsort(NULL, 0, ...)` are undefined too, but do no harm.
const SANITIZERS: &str =
    "-fsanitize=address,signed-integer-overflow,integer-divide-by-zero,shift,bounds,return,unreachable,bool,builtin";

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    C,
    Cpp,
}

impl Dialect {
    /// As `-x` takes it.
    pub fn gcc_name(self) -> &'static str {
        match self {
            Dialect::C => "c",
            Dialect::Cpp => "c++",
        }
    }

    /// What its stubs are written with, in the harness's folder.
    pub fn calls_header(self) -> &'static str {
        match self {
            Dialect::C => "calls.h",
            Dialect::Cpp => "calls.hpp",
        }
    }

    /// The older first, as most code is written for it and it compiles faster.
    pub fn standards(self) -> [&'static str; 2] {
        match self {
            Dialect::C => ["-std=gnu17", "-std=gnu2x"],
            Dialect::Cpp => ["-std=gnu++17", "-std=gnu++20"],
        }
    }

    /// All that a precompiled header must have in common with the code that uses it, but for the standard.
    pub fn flags(self, job: Job, gcc: &Toolchain) -> Vec<&'static str> {
        // Protected symbols are reached as fast as a program's own, and the harness can still find `main`.
        let mut flags = vec!["-pipe", "-fPIC", "-fvisibility=protected", "-pthread"];
        // Only lines and functions. In the other order, the format would bring all the types back.
        flags.extend(["-gdwarf-4", "-g1"]);
        // Without the second, a huge local array would reach past the end of the stack unnoticed.
        flags.extend(["-DONLINE_JUDGE", "-fstack-clash-protection"]);
        if job.sanitize {
            // Any more would remove some of the mistakes that we are looking for.
            flags.extend([if job.program { "-Og" } else { "-O0" }, SANITIZERS, "-fno-omit-frame-pointer"]);
            flags.extend(["-fno-builtin-free", "-fno-allocation-dce"]);
            flags.extend(["-D_GLIBCXX_ASSERTIONS", "-D_GLIBCXX_SANITIZE_VECTOR"]);
            flags.extend(match self {
                // The warning is for `traps`.
                Dialect::C => &["-Wreturn-type"][..],
                // It has a sanitiser for a missing `return`, and since C++20 any number may be shifted.
                Dialect::Cpp => &["-Wno-return-type", "-Wno-narrowing", "-fno-sanitize=shift-base"],
            });
            if major(&gcc.version) >= Some(12) {
                // A variable that was never set is then wrong on every run, and not 0 by luck.
                flags.push("-ftrivial-auto-var-init=pattern");
            }
        } else {
            flags.extend(["-O2", "-w"]);
        }
        if self == Dialect::C {
            flags.push("-fcommon");
        }
        flags
    }
}

pub fn major(version: &str) -> Option<u32> {
    version.split('.').next()?.parse().ok()
}
