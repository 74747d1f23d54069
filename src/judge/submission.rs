//! Judges one submission, rule by rule.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use super::catches::Trials;
use super::conclusion::{concluded, rule_outcome};
use super::grading::{Context, RuleRun, needs_reference};
use super::lanes::Lanes;
use super::loading::{self, Loading};
use super::options::Options;
use super::ungraded::{Ungraded, tried_twice};
use super::{hangs, rule, source, suite};
use crate::language::{Job, Session};
use crate::outcome::failure::FailedCell;
use crate::outcome::{CaseOutcome, Failure, FailureKind, Outcome, RuleOutcome, Verdict};
use crate::parallel;
use crate::spec::{Catches, Problem, Rule, RuleKind, SourceCheck};
use crate::submission::Submission;

/// Quicker rules are done before a second process would have started.
const WORTH_ANOTHER_PROCESS: Duration = Duration::from_millis(100);

/// Results, as they come.
pub enum Event<'a> {
    /// The submission has loaded, or has failed to. There are no rules in this yet.
    Opened(&'a Outcome),
    Judged(&'a RuleOutcome),
}

/// The result of a rule that needs no session, whoever asked for it first.
type Reading = OnceLock<Result<Vec<CaseOutcome>, Ungraded>>;

struct Grading<'a> {
    context: &'a Context<'a>,
    submission: &'a Submission,
    job: Job<'a>,
    /// By rule.
    readings: Vec<Reading>,
    trials: Trials,
}

pub fn grade(whole: &Context, submission: &Submission, events: &mut dyn FnMut(Event)) -> Outcome {
    let Context { problem, options, .. } = whole;
    let seed = options.submission_seed.unwrap_or(options.seed);
    let job = Job { seed, draft: options.draft.as_deref(), ..problem.job() };
    let readings = problem.rules.iter().map(|_| OnceLock::new()).collect();
    let stop = whole.runner.cancel.part();
    let grading = Grading { context: &whole.stopped_by(&stop), submission, job, readings, trials: Trials::default() };
    // What a cancelled job has found since is only that its processes were stopped.
    let mut tell = |event: Event| {
        if !whole.runner.cancel.is_cancelled() {
            events(event);
        }
    };
    thread::scope(|scope| {
        if options.spare_cores > 0 {
            grading.work_ahead(scope);
        }
        let outcome = grading.judge(&mut tell);
        // Work ahead that has not been needed.
        stop.cancel();
        outcome
    })
}

/// The outcome of a job that could not be carried through.
pub fn ungraded(problem: &Problem, submission: &Submission, options: &Options, reason: Ungraded) -> Outcome {
    let verdict = |rule: &Rule| if rule.is_manual() { Verdict::Unmarked } else { Verdict::Ungraded };
    let rules = options.selected(problem).map(|(_, rule)| rule_outcome(rule, verdict(rule), Vec::new())).collect();
    Outcome { rules, ..opening(problem, submission, Some(reason.into())) }
}

impl Grading<'_> {
    /// Starts the tools, and asks the reference, on other threads. If none can be had, that is done when it is needed.
    fn work_ahead<'s>(&'s self, scope: &'s thread::Scope<'s, '_>) {
        let (mut for_tools, mut answered) = (Vec::new(), Vec::new());
        for (index, rule) in self.context.options.selected(self.context.problem) {
            match &rule.kind {
                _ if !self.is_run(rule) || !self.submission.has_solution() => {}
                RuleKind::Source(SourceCheck::Types { .. }) | RuleKind::Suite(_) => for_tools.push(index),
                _ if needs_reference(rule) => answered.push(index),
                _ => {}
            }
        }
        if !for_tools.is_empty() {
            let read_all = || for_tools.into_iter().for_each(|index| _ = self.reading(index));
            let _ = parallel::thread().spawn_scoped(scope, read_all);
        }
        if !answered.is_empty() {
            let answer = |index| _ = self.context.answers().and_then(|(key, reference)| key.all(&reference, index));
            let _ = parallel::thread().spawn_scoped(scope, move || answered.into_iter().for_each(answer));
        }
    }

    fn judge(&self, tell: &mut dyn FnMut(Event)) -> Outcome {
        let (started, Context { problem, options, .. }) = (Instant::now(), self.context);
        let rules: Vec<(usize, &Rule)> = options.selected(problem).collect();
        let (of_tests, of_solution): (Vec<_>, Vec<_>) =
            rules.iter().filter(|(_, rule)| self.is_run(rule)).partition(|(_, rule)| rule.catches().is_some());
        let mut loading = if of_solution.is_empty() { Loading::default() } else { self.load() };
        let session = loading.session.take();
        let solution_failure = of_solution.iter().find_map(|&&(_, rule)| loading.failure_for(rule).cloned());
        let (mut tests_failure, mut failed_cells) = (None, loading.failed_cells.clone());
        if let Some(&&(index, _)) = of_tests.first() {
            tests_failure = solution_failure.is_none().then(|| self.tests_load_failure(index)).flatten();
            failed_cells.extend(self.failed_cell_of_tests(index));
        }
        let load_failure = solution_failure.or_else(|| tests_failure.clone());
        let mut outcome = Outcome { failed_cells, ..opening(problem, self.submission, load_failure) };
        tell(Event::Opened(&outcome));

        // The verdict of a rule that needs no judging.
        let settled = |rule: &Rule| match rule.kind {
            RuleKind::Manual => Some(Verdict::Unmarked),
            _ if matches!(rule.kind, RuleKind::Withheld) || !self.is_run(rule) => Some(Verdict::NotRun),
            RuleKind::Catches(_) => tests_failure.as_ref().map(Failure::verdict),
            _ => loading.failure_for(rule).map(Failure::verdict),
        };
        let mut add = |judged: RuleOutcome| {
            tell(Event::Judged(&judged));
            outcome.rules.push(judged);
        };
        let (judged, has_endless_loop) = self.judge_rules(&rules, session, &settled, &mut add);
        let mut is_cut_short = false;
        for (_, rule) in &rules[judged..] {
            is_cut_short |= has_endless_loop && settled(rule).is_none();
            add(rule_outcome(rule, settled(rule).unwrap_or(Verdict::NotRun), Vec::new()));
        }
        // How long the student's tests take on a secret solution is not told.
        Outcome { time: started.elapsed().saturating_sub(self.trials.time()), is_cut_short, ..outcome }
    }

    /// Passes each outcome to `add` until there is reason to stop. Gives how many, and whether an endless loop is why.
    fn judge_rules(
        &self,
        rules: &[(usize, &Rule)],
        session: Option<Session>,
        settled: &(dyn Fn(&Rule) -> Option<Verdict> + Sync),
        add: &mut dyn FnMut(RuleOutcome),
    ) -> (usize, bool) {
        let Context { options, cores, runner, .. } = self.context;
        let model = session.as_ref().map(|session| session.sibling(runner.cancel));
        let another = &|| model.as_ref().map(|model| model.sibling(runner.cancel));
        // The time of a student's own tests could not be left untold if other rules ran meanwhile.
        let has_own_tests = rules.iter().any(|(_, rule)| rule.catches().is_some());
        let head_start = if has_own_tests { Duration::MAX } else { WORTH_ANOTHER_PROCESS };
        let is_starter = self.is_made_starter();
        let judge = |session: &mut Option<Session>, &(index, rule): &(usize, &Rule)| match (
            settled(rule),
            rule.catches(),
            session,
        ) {
            (None, Some(catches), _) => self.judge_tests(index, catches),
            (None, None, Some(session)) => self.judge_rule(session, index, is_starter),
            (verdict, ..) => rule_outcome(rule, verdict.unwrap_or(Verdict::NotRun), Vec::new()),
        };
        let (mut count, mut time_outs, mut has_endless_loop) = (0, HashSet::new(), false);
        Lanes { cores, head_start, first: session, another, stop: runner.cancel }.run(rules, judge, |judged| {
            let place = hangs::place_of_time_out(&judged, &self.submission.code);
            has_endless_loop = options.stops_at_endless_loop && place.is_some_and(|place| !time_outs.insert(place));
            let is_enough = has_endless_loop || (options.fail_fast && judged.verdict.is_failure());
            count += 1;
            add(judged);
            if is_enough || runner.cancel.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (count, has_endless_loop)
    }

    fn is_run(&self, rule: &Rule) -> bool {
        let Options { visible_only, only_what_is_there, .. } = *self.context.options;
        let is_left_out = rule.is_manual() || (visible_only && rule.hidden);
        !is_left_out && (!only_what_is_there || self.has_part_for(rule))
    }

    fn has_part_for(&self, rule: &Rule) -> bool {
        if rule.catches().is_some() { !self.submission.tests.is_empty() } else { self.submission.has_solution() }
    }

    fn load(&self) -> Loading<'_> {
        let code = &self.submission.code;
        if !self.submission.has_solution() {
            let message = format!("There is no {}, only tests", code.language.file_name(&code.module));
            return Loading::failed(FailureKind::Missing(message));
        }
        loading::load(self.context, code, self.job, &|index| self.reading(index))
    }

    /// Trouble of ours is left for the rule at `index` to meet again.
    fn tests_load_failure(&self, index: usize) -> Option<Failure> {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        self.trials.load_failure(run, run.rule.catches()?).ok()?
    }

    fn failed_cell_of_tests(&self, index: usize) -> Option<FailedCell> {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        self.trials.failed_cell(run, run.rule.catches()?).ok()?
    }

    fn judge_tests(&self, index: usize, catches: &Catches) -> RuleOutcome {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        let cases = self.trials.judge(run, catches);
        concluded(run.rule, cases.unwrap_or_else(|error| vec![CaseOutcome::unnamed(Some(error.into()))]))
    }

    fn judge_rule(&self, session: &mut Session, index: usize, is_starter: bool) -> RuleOutcome {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        let mut cases = Vec::new();
        let result = match &run.rule.kind {
            RuleKind::Source(_) | RuleKind::Suite(_) => self.reading(index).map(|found| cases = found),
            _ => rule::judge_cases(run, session, &mut cases),
        };
        if let Err(error) = result {
            cases.push(CaseOutcome::unnamed(Some(error.into())));
        }
        let has_earned = |case: &CaseOutcome| case.failure().is_none();
        let would_score = if run.rule.partial { cases.iter().any(has_earned) } else { cases.iter().all(has_earned) };
        if is_starter && would_score {
            cases.push(CaseOutcome::unnamed(Some(FailureKind::StillTheStarter.into())));
        }
        concluded(run.rule, cases)
    }

    fn reading(&self, index: usize) -> Result<Vec<CaseOutcome>, Ungraded> {
        let run = RuleRun::new(self.context, self.submission, self.job, index);
        let read = || match &run.rule.kind {
            RuleKind::Source(check) => source::judge(run, check),
            RuleKind::Suite(suite) => suite::judge(run, suite),
            _ => Ok(Vec::new()),
        };
        self.readings[index].get_or_init(|| tried_twice(read)).clone()
    }

    /// Whether all that there is of it is the starter that we make from the interface.
    fn is_made_starter(&self) -> bool {
        let Submission { code, own, tests, .. } = self.submission;
        let is_same = |source: &str| code.language.is_same_source(source, &code.language.starter(self.job));
        let is_alone = own.iter().filter(|path| !tests.contains(path)).count() == 1;
        is_alone && code.text(&code.entry).is_some_and(|source| is_same(&source))
    }
}

fn opening(problem: &Problem, submission: &Submission, load_failure: Option<Failure>) -> Outcome {
    Outcome {
        problem: problem.id.clone(),
        language: submission.code.language.name(),
        file: submission.file.clone(),
        entry: submission.code.entry.clone(),
        notes: submission.notes.clone(),
        failed_cells: Vec::new(),
        time: Duration::ZERO,
        is_cut_short: false,
        load_failure,
        rules: Vec::new(),
    }
}
