//! Fills an LMS's gradebook as `grade class --gradebook` does, with only the grades that are final.

use std::collections::BTreeMap;

use super::gathering::{Classwork, Member};
use crate::outcome::{Class, Lms, ProblemSummary, Record, Status, Student};
use crate::report::gradebook::{Choices, Filled, Gradebook, GradebookError};
use crate::server::refusal::Refusal;

/// The command's options, and what the form calls them.
const OPTIONS: [(&str, &str); 4] = [
    ("Pass --", "Choose --"),
    ("--scale", "“Scale”"),
    ("--no-scale", "“Do not scale”"),
    ("--overwrite", "“Overwrite”"),
];

/// What staff have sent and chosen.
pub struct Filling {
    pub export: Vec<u8>,
    pub column: String,
    pub choices: Choices,
    /// Whether they vouch that those who signed up are who their logins say.
    pub trusts_sign_ups: bool,
}

/// Why a student's cell is left as it is, before the gradebook is looked at.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Omission {
    SignedUp,
    NotFinal,
    NoWork,
}

impl Classwork {
    pub fn fill(&self, filling: Filling) -> Result<Filled, Refusal> {
        let gradebook = Gradebook::read(filling.export, &filling.column).map_err(refusal)?;
        let problems = self.scope.summaries();
        // Those who get no grade are matched too, so that a row which two accounts could claim is left.
        let (mut matched, mut rows) = (Vec::new(), Vec::new());
        let mut omitted = BTreeMap::<Omission, Vec<String>>::new();
        self.each_member(|member| {
            let (student, records) = (member.student(), self.records(member)?);
            let is_trusted = filling.trusts_sign_ups || !member.account.signed_up;
            if is_trusted {
                matched.push(as_known_to_staff(member));
            }
            match if is_trusted { omission(member, &problems, &records) } else { Some(Omission::SignedUp) } {
                Some(omission) => omitted.entry(omission).or_default().push(student.name),
                None => rows.push((student, records)),
            }
            Ok(())
        })?;
        let plan = gradebook.plan(&matched.iter().collect::<Vec<_>>(), &problems, filling.choices).map_err(refusal)?;
        let filled = plan.fill(&Class::new(problems, rows, None)).map_err(refusal)?;
        let ours = omitted.iter().map(|(omission, names)| format!("{}: {}", omission.words(), names.join("; ")));
        let remarks = ours.chain(filled.remarks.iter().map(|remark| for_the_form(remark))).collect();
        Ok(Filled { remarks, ..filled })
    }
}

impl Omission {
    fn words(&self) -> &'static str {
        match self {
            Omission::SignedUp => "Not matched, as they signed themselves up and could be anyone",
            Omission::NotFinal => "Left as they were, with work that is waiting, is ungraded or needs a rejudge",
            Omission::NoWork => "Left as they were, having handed nothing in",
        }
    }
}

fn omission(member: &Member, problems: &[ProblemSummary], records: &[Record]) -> Option<Omission> {
    let is_marked = |record: &Record| record.rules.iter().filter_map(|rule| rule.mark.as_ref()?.points).count() > 0;
    let mut grades = member.grades.iter().zip(problems);
    if grades.any(|(grade, problem)| grade.unsettled > 0 || grade.out_of != problem.max_score()) {
        Some(Omission::NotFinal)
    } else if records.iter().all(|record| record.status == Status::Missing && !is_marked(record)) {
        Some(Omission::NoWork)
    } else {
        None
    }
}

fn as_known_to_staff(member: &Member) -> Student {
    let account = &member.account;
    let logins = [&account.user.login, &account.school_id, &account.email];
    Student {
        lms: Some(Lms::Grade),
        id: Some(account.lms_id.clone()).filter(|id| !id.is_empty()),
        logins: logins.into_iter().filter(|login| !login.is_empty()).cloned().collect(),
        ..member.student()
    }
}

fn refusal(error: GradebookError) -> Refusal {
    Refusal::invalid(for_the_form(&Refusal::explaining(&error).message))
}

fn for_the_form(words: &str) -> String {
    OPTIONS.iter().fold(words.to_owned(), |words, (option, label)| words.replace(option, label))
}
