//! One rule's part of the marking form.

use std::collections::HashMap;

use rust_decimal::Decimal;

use crate::outcome::Mark;
use crate::points::Points;
use crate::server::limits::COMMENT_CHARS;
use crate::spec::Rule;

/// A posted form. Each rule has `points:NAME`, `comment:NAME` and `seen:NAME`.
pub type Fields = HashMap<String, String>;

pub struct Entry<'a> {
    pub rule: &'a Rule,
    /// As typed.
    pub points: String,
    pub comment: String,
    /// The mark that held when the form was shown. It tells what was edited, and whether someone else has been since.
    pub seen: Mark,
    pub objection: Option<Objection>,
}

pub enum Objection {
    Points(String),
    Comment(String),
    /// Someone else has changed the mark, to what is now `seen`.
    Overtaken,
}

impl<'a> Entry<'a> {
    pub fn showing(rule: &'a Rule, mark: Mark) -> Entry<'a> {
        let points = mark.points.map(|points| points.to_string()).unwrap_or_default();
        Entry { rule, points, comment: mark.comment.clone(), seen: mark, objection: None }
    }

    /// `None` if the form did not have `rule`.
    pub fn posted(rule: &'a Rule, fields: &Fields) -> Option<Entry<'a>> {
        let field = |part: &str| fields.get(&format!("{part}:{}", rule.name)).map(String::as_str);
        Some(Entry {
            rule,
            points: field("points")?.trim().to_owned(),
            comment: field("comment").unwrap_or_default().replace("\r\n", "\n").trim().to_owned(),
            seen: field("seen").and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default(),
            objection: None,
        })
    }

    /// The mark to store in place of the `present` one, if any. Whatever keeps it from that becomes the `objection`.
    pub fn change_from(&mut self, present: Mark) -> Option<Mark> {
        match self.typed_mark() {
            Ok(typed) if typed == self.seen || typed == present => *self = Entry::showing(self.rule, present),
            Ok(typed) if present == self.seen => return Some(typed),
            Ok(_) => (self.seen, self.objection) = (present, Some(Objection::Overtaken)),
            Err(objection) => self.objection = Some(objection),
        }
        None
    }

    fn typed_mark(&self) -> Result<Mark, Objection> {
        if self.comment.chars().count() > COMMENT_CHARS {
            return Err(Objection::Comment(format!("A comment can have up to {COMMENT_CHARS} characters.")));
        } else if self.comment.contains('\0') {
            return Err(Objection::Comment("A comment cannot hold the invisible character U+0000.".to_owned()));
        } else if self.points.is_empty() {
            return Ok(Mark { points: None, comment: self.comment.clone() });
        }
        let most = self.rule.points;
        let Some(points) = parse_points(&self.points, most) else {
            return Err(Objection::Points(format!("Write a number from 0 to {most}, such as 1, 0.5 or 0,5.")));
        };
        // The rule may be worth less by now than a mark that is left as it was.
        if points > most && Some(points) != self.seen.points {
            return Err(Objection::Points(format!("This rule is worth {most} at most.")));
        }
        Ok(Mark { points: Some(points), comment: self.comment.clone() })
    }

    pub fn seen_as_json(&self) -> String {
        serde_json::to_string(&self.seen).unwrap_or_default()
    }

    pub fn is_blank(&self) -> bool {
        self.points.is_empty() && self.comment.is_empty() && self.objection.is_none()
    }
}

/// With a decimal point or a decimal comma.
fn parse_points(typed: &str, most: Points) -> Option<Points> {
    let may_mean_thousands =
        most.as_float() >= 1000.0 && typed.split_once(',').is_some_and(|(_, rest)| rest.len() == 3);
    if may_mean_thousands || !typed.chars().all(|c| c.is_ascii_digit() || ".,".contains(c)) {
        return None;
    }
    // The store keeps a float, which holds no more digits than these.
    Points::of(Decimal::from_str_exact(&typed.replace(',', ".")).ok()?.round_dp(6))
}

/// The rules that something was typed for, and that are not among `rules` any more, each with what that was.
pub fn strays(fields: &Fields, rules: &[Rule]) -> Vec<String> {
    let mut strays = Vec::new();
    for (field, typed) in fields.iter().filter(|(_, typed)| !typed.trim().is_empty()) {
        if let Some(("points" | "comment", name)) = field.split_once(':')
            && !rules.iter().any(|rule| rule.name == name)
        {
            strays.push(format!("{name}: {typed}"));
        }
    }
    strays.sort();
    strays
}
