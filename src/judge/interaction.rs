//! Joins a program to an interactive validator.
//!
//! Each process has a thread to watch it, and the two threads take turns: the program's waits for as long as the
//! validator thinks. So the program is not charged for that time, and it is known when both sides wait.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::conversation::{Opinion, Talk};
use super::ungraded::Ungraded;
use super::validator::Validation;
use crate::outcome::failure::{Excerpt, KEPT};
use crate::outcome::{Conversation, Said};
use crate::sandbox::{Heard, Partner, Response};
use crate::text;

/// What ends a turn of the validator's.
enum News {
    /// It printed this, and is then in this state.
    Paused(Vec<u8>, State),
    Ended(Result<Option<Excerpt>, Ungraded>),
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// It may have more to say.
    Speaking,
    /// It is asleep, and the system does not tell what for.
    Quiet,
    Waiting,
    /// It waits, and has closed its output.
    OnlyListening,
    Ended,
}

/// Makes the validator the partner of the program that `run` runs.
pub fn talk<T>(
    validation: Validation,
    run: impl FnOnce(&mut Partner) -> Result<T, Ungraded>,
) -> Result<(T, Talk), Ungraded> {
    thread::scope(|scope| {
        let ((to_validator, responses), (reports, from_validator)) = (mpsc::channel(), mpsc::channel());
        thread::Builder::new().spawn_scoped(scope, move || watch_validator(validation, &reports, &responses))?;
        let talk =
            Talk { conversation: Conversation::default(), finding: Opinion::Undecided, has_heard_the_end: false };
        let mut relay = Relay { to_validator, from_validator, state: State::Speaking, talk };
        // It has been built and started before the program is.
        relay.listen();
        if let Opinion::Broken(error) = relay.talk.finding {
            return Err(error);
        }
        let ran = run(&mut |heard| relay.hear(heard))?;
        // Even a program that has been stopped may have been rejected first.
        relay.hear_out();
        Ok((ran, relay.talk))
    })
}

fn watch_validator(validation: Validation, reports: &Sender<News>, responses: &Receiver<Response>) {
    let mut partner = |heard: Heard| {
        let (said, state) = match heard {
            Heard::Quiet { may_be_waiting: false } => return Response::Input(Vec::new()),
            Heard::Quiet { may_be_waiting: true } => (&[][..], State::Quiet),
            Heard::Start => (&[][..], State::Speaking),
            Heard::Lines(bytes) | Heard::Ended(bytes) => (bytes, State::Speaking),
            Heard::Waiting(bytes) => (bytes, State::Waiting),
            Heard::OnlyListening(bytes) => (bytes, State::OnlyListening),
        };
        let _ = reports.send(News::Paused(said.to_vec(), state));
        responses.recv().unwrap_or(Response::Dismiss)
    };
    let _ = reports.send(News::Ended(validation.complaint(&[], Some(&mut partner))));
}

struct Relay {
    to_validator: Sender<Response>,
    from_validator: Receiver<News>,
    state: State,
    talk: Talk,
}

impl Relay {
    fn hear(&mut self, heard: Heard) -> Response {
        let printed = match heard {
            Heard::Start | Heard::Quiet { .. } => &[],
            Heard::Lines(bytes) | Heard::Waiting(bytes) | Heard::OnlyListening(bytes) | Heard::Ended(bytes) => bytes,
        };
        self.note(printed, Said::Program);
        let has_turn = !matches!(self.state, State::Waiting | State::OnlyListening) || !printed.is_empty();
        let said = if has_turn { self.take_turn(Response::Input(printed.to_vec())) } else { Vec::new() };
        match heard {
            Heard::Waiting(_) | Heard::OnlyListening(_) if said.is_empty() && self.state == State::Waiting => {
                self.talk.finding = Opinion::BothWait;
            }
            Heard::Ended(_) => self.tell_of_the_end(),
            _ => {}
        }
        match self.talk.finding {
            Opinion::Undecided if self.state != State::OnlyListening => Response::Input(said),
            Opinion::Undecided | Opinion::Satisfied => Response::LastInput(said),
            _ => Response::Dismiss,
        }
    }

    /// A rejection that needs no news of the end came before it.
    fn tell_of_the_end(&mut self) {
        self.hear_out();
        self.talk.has_heard_the_end = self.state != State::Ended;
        while self.state != State::Ended {
            self.take_turn(Response::LastInput(Vec::new()));
        }
    }

    /// Lets it finish with what it has been given.
    fn hear_out(&mut self) {
        while self.state == State::Speaking {
            self.take_turn(Response::Input(Vec::new()));
        }
    }

    /// Gives what it said.
    fn take_turn(&mut self, input: Response) -> Vec<u8> {
        if self.state == State::Ended {
            return Vec::new();
        }
        let _ = self.to_validator.send(input);
        self.listen()
    }

    fn listen(&mut self) -> Vec<u8> {
        let lost = |_| News::Ended(Err(Ungraded::Bug("the validator's thread has gone".to_owned())));
        match self.from_validator.recv().unwrap_or_else(lost) {
            News::Paused(said, state) => {
                self.state = state;
                self.note(&said, Said::Grader);
                said
            }
            News::Ended(result) => {
                self.state = State::Ended;
                self.talk.finding = match result {
                    Ok(None) => Opinion::Satisfied,
                    Ok(Some(said)) => Opinion::Complaint(said),
                    Err(error) => Opinion::Broken(error),
                };
                Vec::new()
            }
        }
    }

    fn note(&mut self, bytes: &[u8], speaker: fn(String) -> Said) {
        for line in String::from_utf8_lossy(bytes).lines() {
            self.talk.conversation.add(speaker(text::clip(line, KEPT)));
        }
    }
}
