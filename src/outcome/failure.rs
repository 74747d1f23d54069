//! One failure, as facts. Putting it into words, and fitting those to a width, is for `report/`.
//!
//! Text that could be of any length is cut at [`KEPT`] characters, which is more than any report shows. It is raw: a
//! report must make it safe.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::conversation::Conversation;
use super::difference::{OutputDifference, ValueDifference};
use super::verdict::Verdict;
use crate::text;
use crate::value::Unmet;

pub const KEPT: usize = 600;
const KEPT_LINES: usize = 100;

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    pub phase: Phase,
    pub input: Option<Input>,
    pub steps: Option<StepTrail>,
    pub talked: Option<Box<Talked>>,
    /// The submission's own lines, outermost first.
    pub trace: Vec<Frame>,
    pub printed: Printed,
    /// What the harness has to say of this kind of error.
    pub help: String,
    pub misspelling: Option<Misspelling>,
    pub culprits: Vec<Culprit>,
    /// Those of a notebook that may be the cause.
    pub failed_cells: Vec<FailedCell>,
}

#[derive(Clone, Debug)]
pub enum FailureKind {
    /// A fault of ours, the machine's or the problem's. `grade check` shows the author more of some.
    Ungraded {
        reason: String,
        is_for_the_author: bool,
    },
    /// The compiler's own words.
    NotCompiled(Excerpt),
    WrongValue {
        difference: Box<ValueDifference>,
        may_lack_return: bool,
    },
    /// It gave this value where an error was due.
    NoError(String),
    /// What one of the problem's checks said, of this value if it was a step's.
    Unsatisfied {
        actual: Option<String>,
        said: Excerpt,
    },
    /// A check can only be given plain values, and this is none.
    NotPlain(String),
    WrongOutput(Channel, Box<OutputDifference>),
    /// Output whose text is left free is still not as it should be. With the start of it.
    UnmetOutput(Channel, Unmet, Excerpt),
    /// A file that it should have left is not there, though one with a name much like it may be.
    NotWritten {
        name: String,
        similar: Option<String>,
    },
    /// It was meant to end with a status other than 0, and ended with another.
    WrongExit {
        expected: ExitStatus,
        actual: i32,
    },
    /// It waited for input, while the interactor waited for a line.
    BothWait,
    /// An error was due, but not this one.
    WrongError(Error, ErrorMismatch),
    Raised(Error),
    /// A test's own assertion did not hold.
    Asserted(Error),
    /// It lacks something that a step names, or has it in a form that does not fit.
    Missing(String),
    Exited(Exit),
    Signalled(i32),
    StackOverflow,
    Exceeded(Excess),
    /// It wrote to the grader's own channels.
    Meddled,
    MemoryGrows {
        bytes_per_call: f64,
        calls: usize,
    },
    /// Something in the source, with both sides where a declaration differs from the interface's.
    Finding {
        message: String,
        differs: Option<(String, String)>,
    },
    /// The type checker could not even import it.
    Uncheckable {
        checker: &'static str,
        error: String,
    },
    WrongTyping(Box<WrongTyping>),
    /// A test that counts was never reached.
    TestAbsent,
    NoTests {
        runner: &'static str,
        target: String,
    },
    TamperedWithTests,
    OwnTests(TestsFault),
    /// It would have passed, but it is the starter and no work has been done on it.
    StillTheStarter,
}

/// What is wrong with a student's own tests. It has no room for anything that they said of a secret solution.
#[derive(Clone, Debug)]
pub enum TestsFault {
    /// With the file in which they are expected.
    NoTests { file: String },
    /// For a reason that only a secret solution shows.
    NotLoaded,
    /// With the function's name in the student's source, and the time limit.
    FailsRightCode { test: Option<String>, time: Duration },
    /// They never name the solution, which is called this.
    IgnoreSolution { module: String },
    /// They pass on a wrong solution.
    Missed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Loading,
    /// The student's own tests, where those are graded.
    LoadingTests,
    /// In a step, a test or a reading of the source.
    Running,
    /// In the second run of a case that passed its first.
    Repeating,
    AsProgram,
}

/// Where output goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Channel {
    Stdout,
    Stderr,
    File(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExitStatus {
    Code(u8),
    Nonzero,
}

impl ExitStatus {
    pub fn accepts(self, status: i32) -> bool {
        match self {
            ExitStatus::Code(code) => status == i32::from(code),
            ExitStatus::Nonzero => status != 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorMismatch {
    Type,
    Message,
    /// The runtime raised it, and not the student's code.
    Accident,
}

#[derive(Clone, Debug)]
pub enum Exit {
    Silently,
    WithStatus(i64),
    Saying(String),
}

#[derive(Clone, Copy, Debug)]
pub enum Excess {
    Time(Duration),
    Memory { mb: u64 },
    Output { kb: u64 },
    Files { mb: u64 },
    Threads(usize),
}

/// A line of a snippet on which the type checker's errors are not the ones that are due.
#[derive(Clone, Debug)]
pub struct WrongTyping {
    pub checker: &'static str,
    pub code: String,
    /// An error that is due, and whether it was reported.
    pub due: Option<String>,
    pub is_due_absent: bool,
    /// An error that was reported and is not due.
    pub surplus: Option<String>,
}

/// What a case gave the submission.
#[derive(Clone, Debug)]
pub struct Input {
    /// The words of a program's command line, if the case has arguments or files.
    pub command: Vec<String>,
    pub files: Vec<(String, Excerpt)>,
    /// The steps that a program's process took first.
    pub before: Excerpt,
    pub stdin: Excerpt,
    /// The standard input's path in the problem's folder, if it is a file there.
    pub stdin_path: Option<String>,
}

/// What passed in a case that has an interactor.
#[derive(Clone, Debug)]
pub struct Talked {
    pub conversation: Conversation,
    /// What the interactor said once the program had already failed.
    pub later_complaint: Option<Excerpt>,
}

/// The step that failed, and those that led up to it, each on one line.
#[derive(Clone, Debug)]
pub struct StepTrail {
    /// The first and the last of those before it, with `skipped` more between the two.
    pub first: Vec<String>,
    pub skipped: usize,
    pub last: Vec<String>,
    /// Up to its arrow, and after it.
    pub call: String,
    pub expected: Option<String>,
    /// Whether it is a call whose result nothing looks at.
    pub drops_its_result: bool,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Frame {
    pub file: String,
    /// In a notebook. The line is then counted from the start of this cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    pub line: usize,
    pub function: String,
    pub source: String,
    /// How many frames like those above were left out after this one.
    pub folded: usize,
}

/// A notebook's cell that did not run to its end.
#[derive(Clone, Debug)]
pub struct FailedCell {
    pub frame: Frame,
    pub error: Error,
    /// A name that was missed later.
    pub would_define: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Printed {
    /// The start of the standard output.
    pub stdout: String,
    pub is_stdout_cut: bool,
    /// The last lines of the standard error.
    pub stderr: Vec<String>,
}

/// A name that was not found, and one much like it that was.
#[derive(Clone, Debug)]
pub struct Misspelling {
    pub sought: String,
    pub found: String,
}

/// Something that outlives the objects that a case makes.
#[derive(Clone, Debug, Deserialize)]
pub struct Culprit {
    pub name: String,
    pub file: String,
    pub cell: Option<usize>,
    pub line: usize,
    pub advice: String,
}

/// The first lines of a text.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub lines: Vec<String>,
    /// How many lines the whole has.
    pub total: usize,
}

impl Excerpt {
    pub fn of(whole: &str) -> Excerpt {
        let lines = whole.lines().take(KEPT_LINES).map(|line| text::clip(line, KEPT)).collect();
        Excerpt { lines, total: whole.lines().count() }
    }

    pub fn of_bytes(whole: &[u8]) -> Excerpt {
        Excerpt::of(&String::from_utf8_lossy(whole))
    }
}

impl From<FailureKind> for Failure {
    fn from(kind: FailureKind) -> Failure {
        Failure {
            kind,
            phase: Phase::Running,
            input: None,
            steps: None,
            talked: None,
            trace: Vec::new(),
            printed: Printed::default(),
            help: String::new(),
            misspelling: None,
            culprits: Vec::new(),
            failed_cells: Vec::new(),
        }
    }
}

impl Failure {
    /// The start of a wrong value, or the first wrong line of an output.
    pub fn wrong_result(&self) -> Option<&str> {
        match &self.kind {
            FailureKind::WrongValue { difference, .. } => Some(&difference.actual),
            FailureKind::WrongOutput(_, output) => output.lines.actual.get(output.lines.differing).map(String::as_str),
            _ => None,
        }
    }

    pub fn verdict(&self) -> Verdict {
        match (self.kind.verdict(), self.phase) {
            (Verdict::Error, Phase::Loading) | (Verdict::Error | Verdict::WrongAnswer, Phase::LoadingTests) => {
                Verdict::NotLoaded
            }
            (Verdict::Error | Verdict::WrongAnswer, Phase::Repeating) => Verdict::SharedState,
            (verdict, _) => verdict,
        }
    }
}

impl FailureKind {
    fn verdict(&self) -> Verdict {
        use FailureKind::*;
        match self {
            Ungraded { .. } => Verdict::Ungraded,
            NotCompiled(_) => Verdict::NotLoaded,
            Exceeded(Excess::Time(_)) => Verdict::TimeLimit,
            Exceeded(Excess::Memory { .. } | Excess::Threads(_)) | MemoryGrows { .. } => Verdict::MemoryLimit,
            Exceeded(Excess::Output { .. } | Excess::Files { .. }) => Verdict::OutputLimit,
            Raised(_) | Missing(_) | Exited(_) | Signalled(_) | StackOverflow | Meddled | NoTests { .. } => {
                Verdict::Error
            }
            WrongValue { .. } | NoError(_) | Unsatisfied { .. } | NotPlain(_) | WrongError(..) => Verdict::WrongAnswer,
            WrongOutput(..) | UnmetOutput(..) | NotWritten { .. } | WrongExit { .. } => Verdict::WrongAnswer,
            Finding { .. } | Uncheckable { .. } | WrongTyping(_) | StillTheStarter => Verdict::WrongAnswer,
            Asserted(_) | BothWait | TestAbsent | TamperedWithTests | OwnTests(_) => Verdict::WrongAnswer,
        }
    }
}
