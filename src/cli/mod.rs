//! The command line: a file for each command, with arguments in and an exit status out.

mod answers;
mod browse;
mod check;
mod class;
mod class_outputs;
mod commands;
mod console;
mod doctor;
mod exit;
mod export;
mod grade;
mod import;
mod interrupts;
#[cfg(feature = "server")]
mod online;
mod options;
mod pending;
mod results;
mod scaffold;
mod watch;

#[cfg(any(test, fuzzing))]
pub use class_outputs::read_results;
pub use commands::main;
