//! Drives the real binary, with real interpreters, in throw-away courses. One test program, so it links once.

mod course;
mod samples;
#[cfg(not(feature = "plain-unix"))]
mod systems;

#[cfg(not(feature = "plain-unix"))]
mod sandboxed {
    pub mod annotations;
    pub mod archives;
    pub mod attempts;
    pub mod authoring;
    pub mod catches;
    pub mod check;
    pub mod class;
    pub mod command_lines;
    pub mod conformance;
    pub mod containment;
    pub mod conversations;
    pub mod data_files;
    pub mod docs;
    pub mod downloads;
    pub mod endless;
    pub mod exports;
    pub mod files;
    pub mod first_steps;
    pub mod forbids;
    pub mod formats;
    pub mod generated;
    pub mod gradebook;
    pub mod grades;
    pub mod importing;
    pub mod interrupted;
    pub mod java;
    pub mod javascript;
    pub mod machine;
    pub mod marks;
    pub mod misbehaving;
    pub mod native;
    pub mod notebooks;
    pub mod objects;
    pub mod own_folder;
    pub mod packages;
    pub mod partial;
    pub mod problem_files;
    pub mod programs;
    pub mod pytest;
    pub mod pytest_files;
    pub mod python;
    pub mod reports;
    pub mod requires;
    pub mod returns;
    pub mod rules;
    pub mod rust;
    pub mod rust_builds;
    pub mod rust_objects;
    pub mod rust_sharing;
    pub mod rust_signatures;
    pub mod same_verdicts;
    pub mod separate_user;
    pub mod statements;
    pub mod threads;
    pub mod typescript;
    pub mod unreadable;
    pub mod untaken_languages;
    pub mod validators;
    pub mod values;
}

#[cfg(all(feature = "server", not(feature = "plain-unix")))]
mod online;

#[cfg(feature = "plain-unix")]
mod plain_unix;
