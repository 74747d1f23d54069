//! Reads every student's standing on some problems, and the work behind it.

use std::sync::Arc;

use tokio::runtime::Handle;

use super::record;
use crate::class;
use crate::judge::Options;
use crate::outcome::{Class, ProblemSummary, Record, Student};
use crate::server::app::App;
use crate::server::limits::LEDGERS_AT_ONCE;
use crate::server::problems::{Offer, Version};
use crate::server::refusal::Refusal;
use crate::server::store::{Account, Ledger, Membership, Stage};
use crate::server::term::Grade;
use crate::server::work::Work;
use crate::spec::Problem;

/// An assignment, or one problem.
#[derive(Clone)]
pub struct Scope {
    pub id: String,
    pub title: String,
    pub(super) versions: Vec<Arc<Version>>,
    offer: Arc<Offer>,
}

/// It waits for the store, so it is for use off the runtime.
pub struct Classwork {
    app: Arc<App>,
    pub(super) scope: Scope,
}

/// One student, dropped or not.
pub(super) struct Member {
    pub account: Account,
    ledger: Ledger,
    /// One for each problem of the scope.
    pub grades: Vec<Grade>,
}

impl Scope {
    /// `key` is `assignment:ID` or `problem:ID`.
    pub fn find(offer: Arc<Offer>, key: &str) -> Result<Scope, Refusal> {
        let (id, title, problems) = match key.split_once(':') {
            Some(("assignment", id)) => {
                let assignment = offer.syllabus.assignments.iter().find(|assignment| assignment.id == id);
                let assignment = assignment.ok_or_else(|| Refusal::not_found("assignment"))?;
                (id, assignment.title.clone(), assignment.problems.clone())
            }
            Some(("problem", id)) => {
                let version = offer.versions.get(id).ok_or_else(|| Refusal::not_found("problem"))?;
                (id, version.problem.title().to_owned(), vec![id.to_owned()])
            }
            _ => return Err(Refusal::invalid("Choose an assignment or a problem.")),
        };
        let mut versions = Vec::new();
        for problem in &problems {
            // Without it, each total would be too low.
            let unreadable = || Refusal::invalid(format!("The problem {problem} has a mistake. Mend that first."));
            versions.push(offer.versions.get(problem).ok_or_else(unreadable)?.clone());
        }
        Ok(Scope { id: id.to_owned(), title, versions, offer })
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.versions.iter().map(|version| &*version.problem)
    }

    pub(super) fn summaries(&self) -> Vec<ProblemSummary> {
        self.problems().map(|problem| Options::default().summary(problem)).collect()
    }
}

impl Member {
    /// The one that counts, or else the last that yet may.
    pub fn submission(&self, problem: &Problem, grade: &Grade) -> Option<i64> {
        let attempts = self.ledger.attempts.get(&problem.id)?;
        let last = || attempts.iter().rfind(|attempt| !grade.terms.is_closed_at(attempt.received_at));
        grade.counted.as_ref().map(|counted| counted.id).or_else(|| Some(last()?.id))
    }

    /// The login is part of the name, as two may share the rest.
    pub fn student(&self) -> Student {
        let Account { user, email, membership, .. } = &self.account;
        Student {
            name: if user.name.is_empty() { user.login.clone() } else { format!("{} ({})", user.name, user.login) },
            id: Some(user.login.clone()),
            email: Some(email.clone()).filter(|email| !email.is_empty()),
            late: self.grades.iter().filter_map(|grade| grade.counted.as_ref()).any(|counted| counted.days_late > 0),
            dropped: *membership == Membership::Revoked,
            ..Student::default()
        }
    }
}

impl Classwork {
    pub fn new(app: Arc<App>, scope: Scope) -> Classwork {
        Classwork { app, scope }
    }

    /// Its scores are those of `/api/v1/grades`.
    pub fn class(&self) -> Result<Class, Refusal> {
        self.class_by(|member| self.records_with_sources(member))
    }

    /// Quicker, for what shows no code.
    pub fn class_without_sources(&self) -> Result<Class, Refusal> {
        self.class_by(|member| self.records(member))
    }

    fn class_by(&self, records: impl Fn(&Member) -> Result<Vec<Record>, Refusal>) -> Result<Class, Refusal> {
        let mut rows = Vec::new();
        self.each_member(|member| {
            rows.push((member.student(), records(member)?));
            Ok(())
        })?;
        rows.sort_by_cached_key(|(student, _)| student.name.to_lowercase());
        Ok(Class::new(self.scope.summaries(), rows, None))
    }

    pub(super) fn each_member(&self, mut visit: impl FnMut(&Member) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let mut accounts = wait_for(self.app.store.accounts("", 0, i64::MAX))?;
        accounts.retain(|account| !account.user.is_staff);
        let problems: Vec<&str> = self.scope.problems().map(|problem| problem.id.as_str()).collect();
        for batch in accounts.chunks(LEDGERS_AT_ONCE) {
            let ids: Vec<i64> = batch.iter().map(|account| account.user.id).collect();
            let mut ledgers = wait_for(self.app.store.ledgers_on(&ids, &problems))?;
            for account in batch {
                let ledger = ledgers.remove(&account.user.id).unwrap_or_default();
                let grade = |problem| Grade::on(problem, &self.scope.offer.syllabus, &ledger);
                let grades = self.scope.problems().map(grade).collect();
                visit(&Member { account: account.clone(), ledger, grades })?;
            }
        }
        Ok(())
    }

    /// One for each problem.
    pub(super) fn records(&self, member: &Member) -> Result<Vec<Record>, Refusal> {
        let mut records = Vec::new();
        for (problem, grade) in self.scope.problems().zip(&member.grades) {
            let (summary, marks) = (Options::default().summary(problem), &member.ledger.marks);
            let Some(id) = member.submission(problem, grade) else {
                records.push(record::without_work(&summary, grade, marks));
                continue;
            };
            records.push(match wait_for(self.app.store.submission(id))?.map(|submission| submission.stage) {
                Some(Stage::Done { record, .. }) => record::of_work(&summary, grade, marks, id, record),
                _ => record::waiting(&summary),
            });
        }
        Ok(records)
    }

    fn records_with_sources(&self, member: &Member) -> Result<Vec<Record>, Refusal> {
        let mut records = self.records(member)?;
        for ((problem, grade), record) in self.scope.problems().zip(&member.grades).zip(&mut records) {
            // The problem may have changed, and no longer take it.
            if let Some(id) = member.submission(problem, grade)
                && let Ok(submission) = self.work(id)?.submission(problem)
            {
                record.sources = class::sources(&submission);
            }
        }
        Ok(records)
    }

    pub(super) fn work(&self, submission: i64) -> Result<Work, Refusal> {
        Ok(wait_for(self.app.store.work(submission))?)
    }
}

fn wait_for<T>(query: impl Future<Output = T>) -> T {
    Handle::current().block_on(query)
}
