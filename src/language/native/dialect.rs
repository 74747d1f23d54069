//! Which of the two languages, and how GCC is to compile it.

use crate::language::definition::Job;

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
    pub fn flags(self, job: Job) -> Vec<&'static str> {
        // Protected symbols are reached as fast as a program's own, and the harness can still find `main`.
        let mut flags = vec!["-w", "-pipe", "-g1", "-gdwarf-4", "-fPIC", "-fvisibility=protected", "-pthread"];
        if job.sanitize {
            // Any more would remove some of the mistakes that we are looking for.
            flags.extend([if job.program { "-Og" } else { "-O0" }, SANITIZERS, "-fno-omit-frame-pointer"]);
            flags.extend(["-fno-builtin-malloc", "-fno-builtin-calloc", "-fno-builtin-free", "-fno-allocation-dce"]);
            flags.push("-D_GLIBCXX_ASSERTIONS");
        } else {
            flags.extend(["-O2", "-DONLINE_JUDGE"]);
        }
        if self == Dialect::C {
            flags.push("-fcommon");
        }
        flags
    }
}
