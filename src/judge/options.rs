//! How a submission is to be graded.

use std::time::Duration;

use crate::outcome::{ProblemSummary, RuleSummary};
use crate::spec::{Problem, Rule};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The names of the rules to judge, or none for all.
    pub rules: Vec<String>,
    /// What generated cases, and the submission's own random numbers and hash order, start from.
    pub seed: u64,
    /// Another seed for the submission alone, to see whether its verdicts depend on luck.
    pub submission_seed: Option<u64>,
    pub fail_fast: bool,
    /// Skip the work that only makes a failure easier to understand.
    pub verdicts_only: bool,
    /// Leave unrun the rules for a solution, or for tests, where only the other was handed in.
    pub only_what_is_there: bool,
    /// Leave the hidden rules unrun.
    pub visible_only: bool,
    /// Leave the rest unrun once two rules have run out of time in the same place. Never for a grade that counts.
    pub stops_at_endless_loop: bool,
    /// How many cores it may use besides its own, if the machine has them.
    pub spare_cores: usize,
    /// Never use a process for a second case. It is slower, and should change no verdict.
    pub new_processes: bool,
    /// For each of the problem's rules, a time limit to use if it is the tighter.
    pub time_limits: Vec<Duration>,
    /// Names work that one person grades again and again, so that a build can draw on the last. Never for a class.
    pub draft: Option<String>,
}

impl Options {
    /// The rules to judge, with their positions in the problem.
    pub(crate) fn selected<'a>(&self, problem: &'a Problem) -> impl Iterator<Item = (usize, &'a Rule)> {
        problem.rules.iter().enumerate().filter(|(_, rule)| {
            self.rules.is_empty()
                || self.rules.iter().any(|name| name.trim().to_lowercase() == rule.name.to_lowercase())
        })
    }

    /// Those rules and their points, for results that no run of a submission fills in.
    pub(crate) fn summary(&self, problem: &Problem) -> ProblemSummary {
        let summary = |(_, rule): (usize, &Rule)| RuleSummary {
            name: rule.name.clone(),
            points: rule.points,
            hidden: rule.hidden,
            manual: rule.is_manual(),
        };
        let rules = self.selected(problem).map(summary).collect();
        ProblemSummary { id: problem.id.clone(), title: problem.title().to_owned(), rules }
    }
}
