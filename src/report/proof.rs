//! What `grade check` prints for one problem: solutions by rules, and whatever is amiss.

use super::wording::place;
use super::{Page, Style, Tone, failure, text as report};
use crate::outcome::{Proof, Verdict};
use crate::text;

pub fn text(proof: &Proof, style: Style, verbose: bool) -> String {
    let mut page = Page::new(style);
    page.line(0, &[(Tone::Strong, &proof.problem)]);
    if !proof.solutions.is_empty() {
        table(&mut page, proof);
    }
    for solution in &proof.solutions {
        for error in &solution.errors {
            page.labelled(2, (Tone::Bad, "error: "), Tone::Plain, &format!("{} {error}", solution.name));
        }
        for failure in solution.surprises() {
            failure::write(&mut page, 6, &failure);
        }
        let first_failure = solution.result.rules.iter().flat_map(|rule| &rule.failures).next();
        if let Some(failure) = first_failure.filter(|_| verbose && solution.errors.is_empty()) {
            page.prose(2, Tone::Strong, &solution.name);
            failure::write(&mut page, 6, failure);
        }
    }
    for error in proof.obstacles.iter().chain(&proof.errors) {
        page.labelled(2, (Tone::Bad, "error: "), Tone::Plain, error);
    }
    for warning in &proof.warnings {
        page.labelled(2, (Tone::Warning, "warning: "), Tone::Plain, warning);
    }
    if let Some(total) = proof.mutants {
        let advice = if proof.survivors.is_empty() { "" } else { " Unless one changes nothing, it needs a case:" };
        page.prose(
            2,
            Tone::Plain,
            &format!("{} of {} survived.{advice}", proof.survivors.len(), text::count(total, "mutant")),
        );
        for survivor in &proof.survivors {
            page.line(4, &[(Tone::Accent, &place(&survivor.file, survivor.cell, survivor.line))]);
            page.labelled(6, (Tone::Good, "- "), Tone::Good, &survivor.before);
            page.labelled(6, (Tone::Bad, "+ "), Tone::Bad, &survivor.after);
        }
    }
    page.take()
}

fn table(page: &mut Page, proof: &Proof) {
    page.blank();
    for (number, rule) in (1..).zip(&proof.rules) {
        page.labelled(2, (Tone::Quiet, &format!("{number:>2} ")), Tone::Plain, rule);
    }
    let names = proof.solutions.iter().map(|solution| Page::width_of(&solution.name)).max().unwrap_or(0).min(44);
    let cell = proof.rules.len().to_string().len().max(2) + 1;
    let columns: Vec<usize> = (0..proof.rules.len()).collect();
    for columns in columns.chunks((page.style.width.saturating_sub(names + 4) / cell).max(1)) {
        page.blank();
        page.line(
            2 + names,
            &[(Tone::Quiet, &columns.iter().map(|at| format!("{:>cell$}", at + 1)).collect::<String>())],
        );
        for solution in &proof.solutions {
            let name = Page::padded(&text::clip(&solution.name, 43), names);
            let mut cells = vec![(if solution.errors.is_empty() { Tone::Plain } else { Tone::Bad }, name)];
            for at in columns {
                let (tone, mark) =
                    report::mark(solution.result.rules.get(*at).map_or(Verdict::NotRun, |rule| rule.verdict));
                cells.push((tone, format!("{mark:>cell$}")));
            }
            page.line(2, &cells.iter().map(|(tone, text)| (*tone, text.as_str())).collect::<Vec<_>>());
        }
    }
    page.blank();
}
