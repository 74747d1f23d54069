//! The rules that read the source and do not run it.

use super::grading::RuleRun;
use super::places;
use super::ungraded::Ungraded;
use crate::language::{self, Finding, Job, LanguageError, Place, Setting, SnippetLine, Subject};
use crate::outcome::failure::{KEPT, WrongTyping};
use crate::outcome::{CaseOutcome, Failure, FailureKind};
use crate::sandbox::SourceFile;
use crate::spec::{Problem, Rule, RuleKind, SourceCheck};
use crate::submission::Submission;
use crate::text;

const MAX_FINDINGS: usize = 100;

pub fn judge(run: RuleRun, check: &SourceCheck) -> Result<Vec<CaseOutcome>, Ungraded> {
    let (subject, own) = (run.subject(), run.submission.files_in_use());
    let no_analyser = || LanguageError::Broken(format!("{} source cannot be analysed", subject.code.language.name()));
    let analyser = subject.code.language.analyser().ok_or_else(no_analyser)?;
    let mut failures = Vec::new();
    let findings = match check {
        SourceCheck::Declares(paths) => analyser.declarations(subject, paths)?,
        SourceCheck::Uses(_) if is_written_starter(run.context.problem, run.submission) => {
            failures.push(FailureKind::StillTheStarter.into());
            Vec::new()
        }
        SourceCheck::Uses(usage) => {
            let mut suites = run.context.problem.rules.iter().filter_map(Rule::suite);
            let job = Job { program: run.job.program || suites.any(|suite| suite.runs_program), ..run.job };
            let problem = run.context.problem;
            let setting =
                Setting { own: &own, starters: sources(problem, &problem.starter), called: called_names(problem) };
            analyser.misuses(Subject { job, ..subject }, usage, &setting)?
        }
        SourceCheck::Types { snippet, strict } => {
            let errors = analyser.type_errors(subject, snippet, *strict, &own)?;
            let in_snippet = snippet_failures(analyser.type_checker().name(), &errors.snippet);
            failures.extend(in_snippet.into_iter().map(Failure::from));
            errors.elsewhere
        }
    };
    for Finding { file, line, message, differs } in findings.into_iter().take(MAX_FINDINGS) {
        let trace = places::frame(subject.code, &Place { file, line, function: String::new() }).into_iter().collect();
        let kind = FailureKind::Finding { message: text::clip(&message, KEPT), differs };
        failures.push(Failure { trace, ..kind.into() });
    }
    if failures.is_empty() {
        return Ok(vec![CaseOutcome::unnamed(None)]);
    }
    Ok(failures.into_iter().map(|failure| CaseOutcome::unnamed(Some(failure))).collect())
}

fn sources(problem: &Problem, files: &[SourceFile]) -> Vec<String> {
    let sources = files.iter().filter(|file| problem.source_languages().of_file(&file.path).is_some());
    sources.map(|file| text::decode(&file.bytes).into_owned()).collect()
}

/// The names in the interface and in provided code. With no interface, steps and tests could call any.
fn called_names(problem: &Problem) -> Option<Vec<String>> {
    let calls = |rule: &Rule| match &rule.kind {
        RuleKind::Cases(cases) => cases.iter().any(|case| !case.is_program()),
        RuleKind::Source(_) => false,
        _ => true,
    };
    let is_only_a_program = problem.job().program && !problem.rules.iter().any(calls);
    if problem.interface.items.is_empty() && !is_only_a_program {
        return None;
    }
    let mut names: Vec<String> = problem.interface.items.iter().map(|item| item.name.clone()).collect();
    for source in sources(problem, &problem.provided) {
        names.extend(text::words(&source).map(str::to_owned));
    }
    names.sort();
    names.dedup();
    Some(names)
}

/// Whether every source that is in use is as it was in the problem's `starter/`.
fn is_written_starter(problem: &Problem, submission: &Submission) -> bool {
    let code = &submission.code;
    submission.files_in_use().into_iter().filter_map(|path| code.text(path)).all(|source| {
        problem.starter.iter().any(|file| code.language.is_same_source(&source, &language::source_of(file)))
    })
}

/// Compares the checker's errors with those that the snippet marks.
fn snippet_failures(checker: &'static str, lines: &[SnippetLine]) -> Vec<FailureKind> {
    if let Some(error) = lines.first().and_then(|import| import.reported.first()) {
        return vec![FailureKind::Uncheckable { checker, error: text::clip(error, KEPT) }];
    }
    let mut failures = Vec::new();
    for SnippetLine { code, expected, reported } in lines {
        let absent = expected.iter().find(|text| !reported.iter().any(|message| message.contains(*text)));
        let surplus = reported.iter().find(|message| !expected.iter().any(|text| message.contains(text)));
        if absent.is_some() || surplus.is_some() {
            let (due, surplus) = (absent.or(expected.first()).cloned(), surplus.map(|error| text::clip(error, KEPT)));
            let typing = WrongTyping { checker, code: code.clone(), due, is_due_absent: absent.is_some(), surplus };
            failures.push(FailureKind::WrongTyping(typing.into()));
        }
    }
    failures
}
