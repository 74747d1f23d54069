//! The function that we write to call one entry of the interface.
//!
//! Most things can be written in several ways, such as a field or a getter. When the compiler refuses a stub we try its
//! next way, and last of all a body that tells the student what is wrong. So a method that does not fit costs only the
//! rules that call it.

use serde_json::json;

use crate::language::protocol::Place;

pub struct Stub {
    /// As the language would write it: `Stack::push`.
    pub path: String,
    /// The last part of that.
    pub name: String,
    /// How the student could declare it, in backticks.
    pub wanted: String,
    /// Where they seem to have.
    pub declared_at: Option<Place>,
    /// Those still to be tried, the likeliest first.
    pub ways: Vec<Way>,
    /// The most telling so far.
    pub refusal: Refusal,
}

pub struct Way {
    /// What of the student's it uses. Once that is found to be absent or private, no other way to it is tried.
    pub target: String,
    pub source: String,
}

/// Why a compiler refused a way, the least telling first.
#[derive(Clone, Copy, Default, Eq, Ord, PartialEq, PartialOrd)]
pub enum Refusal {
    #[default]
    Absent,
    Unfit,
    /// With the word that would make it public.
    Private(&'static str),
}

/// What a stub is to do.
pub enum Body<'a> {
    /// Run this source.
    Call(&'a str),
    /// Have the harness send this line as its reply.
    Reply(String),
}

impl Stub {
    /// `declared` has the names that the student did use, in `entry_file` and beside it.
    pub(super) fn body(&self, entry_file: &str, declared: &[&str]) -> Body<'_> {
        if let Some(way) = self.ways.first() {
            return Body::Call(&way.source);
        }
        let Stub { path, wanted, .. } = self;
        let mut raised = json!({"cause": "missing"});
        raised["message"] = json!(match self.refusal {
            Refusal::Absent => format!("{entry_file} does not define {wanted}"),
            Refusal::Unfit => format!("`{path}` does not fit the interface, which calls for something like {wanted}"),
            Refusal::Private(word) => format!("`{path}` is private, so it needs `{word}`"),
        });
        if self.refusal == Refusal::Absent {
            raised["unknown"] = json!(self.name);
            raised["known"] = json!(declared);
        } else if let Some(Place { file, line, .. }) = &self.declared_at {
            raised["frames"] = json!([{"file": file, "line": line}]);
        }
        Body::Reply(json!({"raised": raised}).to_string())
    }

    /// Gives up the current way. False if there was none.
    pub(super) fn move_on(&mut self, refusal: Refusal) -> bool {
        if self.ways.is_empty() {
            return false;
        }
        let refused = self.ways.remove(0);
        if refusal != Refusal::Unfit {
            self.ways.retain(|way| way.target != refused.target);
        }
        self.refusal = self.refusal.max(refusal);
        true
    }
}
