//! Turns a submission's replies into verdicts.

mod answer_key;
mod answers;
mod asking;
mod catches;
mod checks;
mod conclusion;
mod conversation;
mod difference;
mod given;
mod grading;
mod growth;
mod hangs;
mod interaction;
mod lanes;
mod listener;
mod loading;
mod misstep;
mod options;
mod outputs;
mod places;
mod program;
mod reference;
mod rule;
mod second_weighing;
mod shapes;
mod shrink;
mod source;
mod steps;
mod stop;
mod submission;
mod suite;
mod ungraded;
mod validator;

pub use answer_key::AnswerKeys;
#[cfg(any(test, fuzzing))]
pub use difference::{of_outputs, of_values};
pub use grading::Context;
pub use options::Options;
pub use submission::{Event, grade, ungraded};
pub use ungraded::Ungraded;
pub use validator::{VALIDATOR_LIMITS, build_validators};
