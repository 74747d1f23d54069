//! The rules that read the source and do not run it: `declares`, `forbids` and `mypy`.

use super::{Failed, Judge, Ungraded, diff, fault};
use crate::language::Place;
use crate::language::tools::{Finding, SNIPPET, Tools};
use crate::outcome::{DiffLine, Failure, Verdict};
use crate::spec::RuleKind;
use crate::submission::Submission;
use crate::text;

const MAX_SHOWN: usize = 5;
const EXPECTS_ERROR: &str = "# E:";

pub fn judge(judge: &Judge, submission: &Submission, kind: &RuleKind) -> Result<Option<Failed>, Ungraded> {
    let tools = Tools { sandbox: judge.sandbox, code: &submission.code, job: judge.problem.job() };
    let own = submission.files_in_use();
    let (mut failures, findings) = match kind {
        RuleKind::Declares(paths) => (Vec::new(), tools.declarations(paths)?),
        RuleKind::Forbids(names) => (Vec::new(), tools.uses(names, &own)?),
        RuleKind::Mypy { snippet, strict } => {
            let (in_snippet, elsewhere): (Vec<_>, Vec<_>) =
                tools.type_errors(snippet, *strict, &own)?.into_iter().partition(|found| found.file == SNIPPET);
            (snippet_failures(snippet, &in_snippet), elsewhere)
        }
        _ => return Ok(None),
    };
    failures.extend(findings.into_iter().take(MAX_SHOWN).map(|Finding { file, line, message, differs }| {
        let trace: Vec<_> =
            fault::frame(&submission.code, &Place { file, line, function: String::new() }).into_iter().collect();
        let diff = differs.map_or_else(Vec::new, |(wanted, given)| diff::texts(&wanted, &given));
        Failure { trace, diff, ..Failure::saying(text::clip(&message, 300)) }
    }));
    failures.truncate(MAX_SHOWN);
    Ok((!failures.is_empty()).then_some(Failed { verdict: Verdict::WrongAnswer, failures }))
}

/// Compares mypy's errors with those that the snippet marks. Line 0 is the import of the submission.
fn snippet_failures(snippet: &str, errors: &[Finding]) -> Vec<Failure> {
    let mut failures = Vec::new();
    for (number, line) in [""].into_iter().chain(snippet.lines()).enumerate() {
        let mut parts = line.split(EXPECTS_ERROR).map(str::trim);
        let (code, wanted): (&str, Vec<&str>) = (parts.next().unwrap_or_default(), parts.collect());
        let given: Vec<&str> =
            errors.iter().filter(|error| error.line == number).map(|error| error.message.as_str()).collect();
        let absent = wanted.iter().find(|text| !given.iter().any(|message| message.contains(*text)));
        let surplus = given.iter().find(|message| !wanted.iter().any(|text| message.contains(text)));
        let message = match (absent, surplus) {
            (None, None) => continue,
            (_, Some(error)) if number == 0 => {
                return vec![Failure::saying(format!("mypy cannot use your code: {}", text::clip(error, 300)))];
            }
            (Some(_), None) => "mypy should refuse this line, but accepts it:",
            (None, Some(_)) if wanted.is_empty() => "mypy should accept this line, but refuses it:",
            (None, Some(_)) => "mypy refuses this line for another reason too:",
            _ => "mypy refuses this line for the wrong reason:",
        };
        let side = |error: Option<&&str>| {
            error.map_or_else(|| "no error".to_owned(), |error| format!("error: {}", text::clip(error, 200)))
        };
        let diff = vec![
            DiffLine::Same(code.to_owned()),
            DiffLine::Expected(side(absent.or(wanted.first()))),
            DiffLine::Actual(side(surplus)),
        ];
        failures.push(Failure { diff, ..Failure::saying(message) });
    }
    failures
}
