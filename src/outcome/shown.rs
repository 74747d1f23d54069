//! The one place where hidden rules are kept from students.

use std::ops::Deref;

use serde::Serialize;

use super::{Outcome, RuleOutcome};

/// Results that are fit for their reader. Reports for students accept nothing else.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Shown<T>(T);

impl<T> Deref for Shown<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl RuleOutcome {
    /// Unless `reveal` is set, a hidden rule keeps only its name, verdict, points and hint.
    pub fn shown(&self, reveal: bool) -> Shown<RuleOutcome> {
        if reveal || !self.hidden {
            return Shown(self.clone());
        }
        let &RuleOutcome { verdict, score, max_score, hidden, .. } = self;
        Shown(RuleOutcome {
            name: self.name.clone(),
            verdict,
            score,
            max_score,
            hidden,
            hint: self.hint.clone(),
            ..RuleOutcome::default()
        })
    }
}

impl Outcome {
    pub fn shown(&self, reveal: bool) -> Shown<Outcome> {
        Shown(Outcome {
            rules: self.rules.iter().map(|rule| rule.shown(reveal).0).collect(),
            sources: Vec::new(),
            ..self.clone()
        })
    }
}

impl Shown<Outcome> {
    pub fn each_rule(&self) -> impl Iterator<Item = Shown<RuleOutcome>> {
        self.rules.iter().cloned().map(Shown)
    }
}
