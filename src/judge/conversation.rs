//! Lets the problem's interactor talk to a program, and keeps what was said.

use std::collections::VecDeque;
use std::time::Duration;

use super::checks;
use super::ungraded::Ungraded;
use crate::language::interactor::{self, Cue, Deed, Pause};
use crate::language::{LanguageError, Runner, Session, TOOL_LIMITS};
use crate::outcome::failure::{Excerpt, KEPT};
use crate::outcome::{Conversation, Said};
use crate::sandbox::{Heard, Limits, Partner, Response};
use crate::spec::{Problem, Rule};
use crate::text;

/// The least time that an interactor has for each turn. It has the rule's limit if that is more.
const MIN_TURN_TIME: Duration = Duration::from_secs(5);

/// A conversation that is over.
pub struct Talk {
    pub conversation: Conversation,
    pub finding: Opinion,
    /// Whether the interactor learnt that the program had ended, so that the end came before the finding.
    pub has_heard_the_end: bool,
}

/// What the interactor made of the program.
pub enum Opinion {
    /// It was still listening when the program was stopped.
    Undecided,
    Satisfied,
    Complaint(Excerpt),
    BothWait,
    /// The interactor itself failed.
    Broken(Ungraded),
}

/// One of the problem's interactors, for one rule.
#[derive(Clone, Copy)]
pub struct Interactor<'a> {
    runner: Runner<'a>,
    problem: &'a Problem,
    name: &'a str,
    seed: u64,
    /// For each turn.
    limits: Limits,
}

impl<'a> Interactor<'a> {
    pub fn of(rule: &'a Rule, problem: &'a Problem, runner: Runner<'a>, seed: u64) -> Option<Interactor<'a>> {
        let limits = Limits { time: rule.limits.time.max(MIN_TURN_TIME), ..TOOL_LIMITS };
        Some(Interactor { runner, problem, name: rule.interactor.as_ref()?, seed, limits })
    }

    /// Is the partner of the program that `run` runs.
    pub fn talk<T>(
        &self,
        input: &[u8],
        run: impl FnOnce(&mut Partner) -> Result<T, Ungraded>,
    ) -> Result<(T, Talk), Ungraded> {
        checks::in_session(self.runner, self.problem, self.seed, self.name, |session| {
            let mut talking = Talking {
                session,
                name: self.name,
                input: &String::from_utf8_lossy(input),
                limits: self.limits,
                talk: Talk {
                    conversation: Conversation::default(),
                    finding: Opinion::Undecided,
                    has_heard_the_end: false,
                },
                unreceived: VecDeque::new(),
                trouble: None,
            };
            let ran = run(&mut |heard| talking.hear(heard))?;
            talking.trouble.map_or(Ok((ran, talking.talk)), |trouble| Err(trouble.into()))
        })
    }
}

struct Talking<'t, 's> {
    session: &'t mut Session<'s>,
    name: &'t str,
    input: &'t str,
    limits: Limits,
    talk: Talk,
    /// The program's lines that the interactor has yet to take.
    unreceived: VecDeque<String>,
    /// What the machine did to the interactor's process.
    trouble: Option<LanguageError>,
}

impl Talking<'_, '_> {
    fn hear(&mut self, heard: Heard) -> Response {
        let (bytes, has_ended) = match heard {
            Heard::Start => return self.take_turn(Cue::Interact { name: self.name, input: self.input }),
            Heard::Quiet { .. } => return Response::Input(Vec::new()),
            Heard::Waiting([]) | Heard::OnlyListening([]) => {
                self.talk.finding = Opinion::BothWait;
                return Response::Dismiss;
            }
            Heard::Lines(bytes) | Heard::Waiting(bytes) | Heard::OnlyListening(bytes) => (bytes, false),
            Heard::Ended(bytes) => (bytes, true),
        };
        let lines: Vec<String> = String::from_utf8_lossy(bytes).lines().map(str::to_owned).collect();
        self.unreceived.extend(lines.iter().map(|line| text::clip(line, KEPT)));
        if let Opinion::Satisfied = self.talk.finding {
            return self.take_leave(Vec::new());
        }
        self.talk.has_heard_the_end = has_ended;
        self.take_turn(Cue::Resume { lines: &lines, has_ended })
    }

    fn take_turn(&mut self, cue: Cue) -> Response {
        let (conversation, mut sent) = (&mut self.talk.conversation, String::new());
        // How much of what is sent has been noted in the conversation.
        let mut noted = 0;
        let pause = interactor::take_turn(self.session, cue, self.limits, &mut |deed| match deed {
            Deed::Received => {
                if let Some(line) = self.unreceived.pop_front() {
                    conversation.add(Said::Program(line));
                }
            }
            Deed::Sent(piece) => {
                sent += &piece;
                if piece.ends_with('\n') {
                    for line in sent[noted..].lines() {
                        conversation.add(Said::Grader(text::clip(line, KEPT)));
                    }
                    noted = sent.len();
                }
            }
        });
        let result = match pause {
            Ok(Pause::Listening) => return Response::Input(sent.into()),
            Ok(Pause::Returned(value)) => checks::complaint_in(self.name, value),
            Ok(Pause::Raised(raised)) => Err(checks::raised(self.name, &raised)),
            Ok(Pause::Stopped(ending)) => Err(checks::stopped(self.name, ending)),
            Err(error) => {
                self.trouble = Some(error);
                return Response::Dismiss;
            }
        };
        self.talk.finding = match result {
            Ok(None) => Opinion::Satisfied,
            Ok(Some(said)) => Opinion::Complaint(said),
            Err(error) => Opinion::Broken(error),
        };
        if let Opinion::Satisfied = self.talk.finding { self.take_leave(sent.into()) } else { Response::Dismiss }
    }

    /// The program goes on by itself. What it says is kept all the same, in case it ends badly.
    fn take_leave(&mut self, last_input: Vec<u8>) -> Response {
        for line in self.unreceived.drain(..) {
            self.talk.conversation.add(Said::Program(line));
        }
        Response::LastInput(last_input)
    }
}
