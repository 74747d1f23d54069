//! A course without its secrets. It is built up from what students may see, never copied and then cut down.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::{ExportError, create_all, is_vacant, starter};
use crate::judge::{Judge, Options, Ungraded};
use crate::language::tools::{TESTS_FOLDER, Tools};
use crate::language::{self, Code};
use crate::outcome::Verdict;
use crate::sandbox::{Sandbox, SourceFile, cleanup};
use crate::spec::file::{CaseFile, FullCase, Named, ProblemFile, RuleFile, Texts};
use crate::spec::{CHECKS_FILE, Case, Content, Course, Expect, Problem, Rule, RuleKind};
use crate::submission::Submission;

/// Returns the problems that have no reference to check the handout against.
pub fn write(sandbox: &Sandbox, problems: &[&Problem], seed: u64, target: &Path) -> Result<Vec<String>, ExportError> {
    if !is_vacant(target) {
        return Err(ExportError::Exists(target.to_owned()));
    }
    let mut files = vec![SourceFile::new("README.md", include_str!("handout.md"))];
    for problem in problems {
        let in_folder = |(path, bytes)| SourceFile { path: format!("problems/{}/{path}", problem.id), bytes };
        files.extend(
            contents(&Judge::new(sandbox, problem, seed))?
                .into_iter()
                .map(|file| (file.path, file.bytes))
                .collect::<BTreeMap<_, _>>()
                .into_iter()
                .map(in_folder),
        );
    }
    let trial = cleanup::temporary_path()?;
    create_all(&trial, &files)?;
    let course = Course::open(&trial.join("problems"))?;
    let mut unchecked = Vec::new();
    for problem in problems {
        if !verify(&Judge::new(sandbox, course.problem(&problem.id)?, seed), problem)? {
            unchecked.push(problem.id.clone());
        }
    }
    create_all(target, &files)?;
    Ok(unchecked)
}

/// Whether there was a reference to grade.
fn verify(handout: &Judge, original: &Problem) -> Result<bool, ExportError> {
    let references: Vec<Submission> = Submission::each_language(original, "reference")
        .into_iter()
        .flatten()
        .filter(|reference| reference.code.language.toolchain().is_ok())
        .collect();
    for reference in &references {
        let outcome = handout.grade(reference, &Options::default(), &mut |_| {});
        if let Some(rule) = outcome.rules.iter().find(|rule| !matches!(rule.verdict, Verdict::Passed | Verdict::NotRun))
        {
            let why = outcome.failures_of(rule).first().map(|failure| failure.headline()).unwrap_or_default();
            return Err(ExportError::Unsound(original.id.clone(), format!("`{}`: {why}", rule.name)));
        }
    }
    Ok(!references.is_empty())
}

fn contents(judge: &Judge) -> Result<Vec<SourceFile>, ExportError> {
    let problem = judge.problem;
    let unanswered = |error| ExportError::Unanswered(problem.id.clone(), error);
    let (mut files, mut rules, mut checks) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (rule, written)) in problem.rules.iter().zip(&problem.file.rules).enumerate() {
        if is_secret(rule, problem) {
            let RuleFile { name, points, hidden, .. } = written.clone();
            rules.push(RuleFile { name, points, hidden, withheld: true, ..RuleFile::default() });
            continue;
        }
        let mut public = RuleFile { setup: None, generate: None, ..written.clone() };
        match (&rule.kind, &written.data) {
            (_, Some(folder)) => files.extend(data_files(rule, folder)?),
            (RuleKind::Pytest { target, files: tests }, _) => {
                let folder = format!("tests/{}", index + 1);
                files.extend(tests.iter().map(|file| SourceFile {
                    path: format!("{folder}/{}", file.path.trim_start_matches(TESTS_FOLDER)),
                    ..file.clone()
                }));
                public.pytest = Some(format!("{folder}/{target}"));
            }
            (RuleKind::Cases(_) | RuleKind::Generate(_), _) => {
                let cases = judge.cases(index).map_err(unanswered)?;
                public.cases = Some(Named(cases.iter().map(|case| (case.name().to_owned(), literal(case))).collect()));
                checks.extend(cases.into_iter().flat_map(checks_of));
            }
            _ => {}
        }
        checks.extend(rule.output.checker.as_deref());
        rules.push(public);
    }
    if let Some(source) = problem.checks.clone().filter(|_| !checks.is_empty()) {
        checks.dedup();
        let code = Code {
            language: language::default(),
            entry: CHECKS_FILE.to_owned(),
            module: "checks".to_owned(),
            files: vec![source],
        };
        let pruned = Tools { sandbox: judge.sandbox, code: &code, job: problem.job() }.pruned(&checks);
        files.push(SourceFile::new(CHECKS_FILE, pruned.map_err(|error| unanswered(Ungraded::Language(error)))?));
    }
    files.push(SourceFile::new(
        "problem.yaml",
        serde_yaml::to_string(&ProblemFile { rules, setup: None, wrong: None, ..problem.file.clone() })?,
    ));
    files.extend(
        problem.beside("statement.md").map(fs::read).transpose()?.map(|bytes| SourceFile::new("statement.md", bytes)),
    );
    files.extend(
        problem.provided.iter().map(|file| SourceFile { path: format!("provided/{}", file.path), ..file.clone() }),
    );
    for language in &problem.languages {
        files.extend(
            starter(problem, *language)?
                .into_iter()
                .map(|file| SourceFile { path: format!("starter/{}", file.path), ..file }),
        );
    }
    Ok(files)
}

/// A visible rule is secret too if its tests, or a file that they import, are a hidden rule's tests or the checks.
fn is_secret(rule: &Rule, problem: &Problem) -> bool {
    fn tests(rule: &Rule) -> &[SourceFile] {
        if let RuleKind::Pytest { files, .. } = &rule.kind { files } else { &[] }
    }
    let hidden_tests = problem.rules.iter().filter(|other| other.hidden).filter_map(|other| tests(other).first());
    let mut secrets = hidden_tests.chain(&problem.checks);
    rule.hidden || secrets.any(|secret| tests(rule).iter().any(|file| file.bytes == secret.bytes))
}

fn data_files(rule: &Rule, folder: &str) -> std::io::Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for case in rule.cases() {
        if let Case::Program(case) = case {
            for (content, ending) in [(&case.input, "in"), (&case.answer, "ans")] {
                files.push(SourceFile::new(
                    format!("{}/{}.{ending}", folder.trim_end_matches('/'), case.name),
                    content.read()?,
                ));
            }
        }
    }
    Ok(files)
}

/// A case with its set-up and its answers written out, and its comments gone.
fn literal(case: &Case) -> CaseFile {
    let text = |content: &Content| Some(String::from_utf8_lossy(&content.read().unwrap_or_default()).into_owned());
    match case {
        Case::Program(case) => {
            CaseFile::Full(FullCase { stdin: text(&case.input), steps: None, stdout: text(&case.answer) })
        }
        Case::Script(script) => {
            let steps = Texts(vec![script.steps.iter().map(|step| format!("{step}\n")).collect()]);
            if script.stdin.is_empty() {
                CaseFile::Steps(steps)
            } else {
                CaseFile::Full(FullCase { stdin: Some(script.stdin.clone()), steps: Some(steps), stdout: None })
            }
        }
    }
}

fn checks_of(case: &Case) -> impl Iterator<Item = &str> {
    case.steps().iter().filter_map(|step| {
        if let Some(Expect::Satisfies { check, .. }) = &step.expect { Some(check.as_str()) } else { None }
    })
}
