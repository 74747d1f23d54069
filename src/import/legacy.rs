//! Scores as the legacy format's default grader does, in which a group that is rejected earns nothing.
//!
//! Points that are earned only if other cases pass go to a part that holds those cases too.

use super::data::{Group, SAMPLE, SECRET, TestCase};
use super::error::{ImportError, unsupported};
use super::part::{self, Part};
use super::remarks::Remarks;

/// Of the cases that one group's parts hold for others' sake.
const MAX_REPEATED_CASES: usize = 20_000;

/// A case or a group, as the group above it sees it.
struct Item {
    name: String,
    /// Between them they hold all of its cases, and they earn nothing unless it is accepted.
    parts: Vec<Part>,
    acceptance: Acceptance,
}

#[derive(Clone)]
enum Acceptance {
    /// All of its cases must pass, so it has only one score.
    Whole(Vec<TestCase>),
    /// These must pass, and the others need not.
    Needs(Vec<TestCase>),
    /// Any of several ways will do, which no rule can say.
    Several,
}

#[derive(Clone, Copy, PartialEq)]
enum Aggregate {
    Sum,
    Average,
    Least,
    Most,
}

/// How many of its items a group needs to have accepted.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    All,
    Any,
    Nothing,
}

/// For the whole of a package, with its samples.
pub fn parts(root: &Group, remarks: &mut Remarks) -> Result<Vec<Part>, ImportError> {
    let (Some(samples), Some(secret)) = (root.find(SAMPLE), root.find(SECRET)) else {
        return Ok(score(root, remarks)?.parts);
    };
    if root.settings.words("grader_flags").contains(&"ignore_sample".into()) {
        let mut parts = secret_parts(secret, remarks)?;
        if root.settings.words("on_reject") == ["break"] {
            parts = only_with(parts, &[&score(samples, remarks)?], root, remarks)?;
        }
        parts.insert(0, Part::whole(samples, 0.0));
        return Ok(parts);
    }
    if score(samples, remarks)?.points() > 0.0 {
        remarks.note("The samples earn points, as the package does not say `ignore_sample`.");
    }
    let mut parts = score(root, remarks)?.parts;
    // The samples' rule is visible, so it can hold no secret case.
    let is_mixed = |part: &Part| {
        (part.name.is_empty() || part.is_sample()) && part.cases.iter().any(|case| !part::is_sample(&case.name))
    };
    if parts.iter().any(is_mixed) {
        for part in parts.iter_mut().filter(|part| is_mixed(part)) {
            part.name = SECRET.to_owned();
        }
        parts.retain(|part| !part.is_sample());
        parts.insert(0, Part::whole(samples, 0.0));
    }
    Ok(parts)
}

pub fn secret_parts(secret: &Group, remarks: &mut Remarks) -> Result<Vec<Part>, ImportError> {
    Ok(score(secret, remarks)?.parts)
}

/// Packages in the drafts of the later format often keep them.
pub fn has_scores(group: &Group) -> bool {
    ["accept_score", "grader_flags"].iter().any(|key| group.settings.text(key).is_some())
}

pub fn survives_a_failure(group: &Group) -> bool {
    Demand::of(group) != Demand::All
}

fn stops_at_a_failure(group: &Group) -> bool {
    group.settings.words("on_reject") != ["continue"]
}

fn score(group: &Group, remarks: &mut Remarks) -> Result<Item, ImportError> {
    let items = items_of(group, remarks)?;
    let (aggregate, acceptance) = (Aggregate::of(group), Acceptance::of(group, &items));
    let parts = if let [only] = &items[..] {
        only.parts.clone()
    } else if matches!(acceptance, Acceptance::Whole(_)) {
        if group.groups.len() > 1 && !group.name.is_empty() && aggregate != Aggregate::Least {
            remarks.note(format!("data/{} is one rule, as it earns nothing unless all its groups pass.", group.name));
        }
        vec![Part::whole(group, aggregate.over(&items))]
    } else if aggregate == Aggregate::Least && items.iter().all(Item::is_all_or_nothing) {
        vec![Part::whole(group, aggregate.over(&items))]
    } else {
        added_up(group, &items, remarks)?
    };
    Ok(Item { name: group.name.clone(), parts, acceptance })
}

/// In the order in which they are judged.
fn items_of(group: &Group, remarks: &mut Remarks) -> Result<Vec<Item>, ImportError> {
    let points = group.settings.number("accept_score")?.unwrap_or(1.0);
    if points < 0.0 || group.settings.number("reject_score")?.is_some_and(|score| score != 0.0) {
        return unsupported(format!("data/{} has a score for a rejected case, or one below 0", group.name));
    }
    let mut items = Vec::new();
    for case in &group.cases {
        let part = Part { name: group.name.clone(), cases: vec![case.clone()], points, is_partial: false };
        let acceptance = Acceptance::Whole(vec![case.clone()]);
        items.push(Item { name: case.name.clone(), parts: vec![part], acceptance });
    }
    for inner in &group.groups {
        items.push(score(inner, remarks)?);
    }
    items.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(items)
}

/// The parts of a group of several items that has more than one score to give.
fn added_up(group: &Group, items: &[Item], remarks: &mut Remarks) -> Result<Vec<Part>, ImportError> {
    let (name, aggregate) = (&group.name, Aggregate::of(group));
    let (needs_all, stops) = (Demand::of(group) == Demand::All, stops_at_a_failure(group));
    if matches!(aggregate, Aggregate::Least | Aggregate::Most) {
        return unsupported(format!("data/{name} takes the least or the most of partial scores"));
    }
    if stops && !needs_all && (group.cases.len() > 1 || aggregate == Aggregate::Average) {
        return unsupported(format!("data/{name} scores its cases only up to the first that fails"));
    }
    let mut parts = Vec::new();
    if needs_all || stops {
        for (at, item) in items.iter().enumerate() {
            let later = if needs_all { &items[at + 1..] } else { &[] };
            let required: Vec<&Item> = items[..at].iter().chain(later).collect();
            parts.extend(only_with(item.parts.clone(), &required, group, remarks)?);
            refuse_too_many(parts.iter().map(|part: &Part| part.cases.len()).sum(), group)?;
        }
    } else {
        let all = items.iter().flat_map(|item| item.parts.clone());
        let is_own = |part: &Part| part.name == *name;
        let (own, inner): (Vec<Part>, Vec<Part>) = all.partition(is_own);
        if !own.is_empty() {
            let points = own.iter().map(|part| part.points).sum();
            parts.push(Part { name: name.clone(), cases: group.cases.clone(), points, is_partial: true });
        }
        parts.extend(inner);
    }
    if aggregate == Aggregate::Average {
        parts.iter_mut().for_each(|part| part.points /= items.len() as f64);
    }
    Ok(parts)
}

/// The `parts`, made to earn nothing unless each of the `required` items of the `group` is accepted.
fn only_with(
    parts: Vec<Part>,
    required: &[&Item],
    group: &Group,
    remarks: &mut Remarks,
) -> Result<Vec<Part>, ImportError> {
    if parts.iter().all(|part| part.points == 0.0) {
        return Ok(parts);
    }
    let mut needed = Vec::new();
    for item in required {
        let Some(cases) = item.acceptance.cases() else {
            return unsupported(format!("other points depend on any one part of data/{} passing", item.name));
        };
        needed.extend_from_slice(cases);
    }
    if needed.is_empty() {
        return Ok(parts);
    }
    remarks.note("In the package, failing one group can cost the points of another, whose rule holds its cases too.");
    let mut parts: Vec<Part> = parts.into_iter().flat_map(all_or_nothing).collect();
    refuse_too_many(parts.len() * needed.len(), group)?;
    for part in parts.iter_mut().filter(|part| part.points > 0.0) {
        part.cases.extend_from_slice(&needed);
    }
    Ok(parts)
}

/// One whose cases each earn a share becomes a part for each.
fn all_or_nothing(part: Part) -> Vec<Part> {
    if part.is_all_or_nothing() || part.points == 0.0 {
        return vec![Part { is_partial: false, ..part }];
    }
    let points = part.points / part.cases.len() as f64;
    let alone = |case: TestCase| Part { name: case.name.clone(), cases: vec![case], points, is_partial: false };
    part.cases.into_iter().map(alone).collect()
}

fn refuse_too_many(cases: usize, group: &Group) -> Result<(), ImportError> {
    if cases > MAX_REPEATED_CASES {
        let name = &group.name;
        return unsupported(format!("the groups in data/{name} need over {MAX_REPEATED_CASES} of one another's cases"));
    }
    Ok(())
}

impl Item {
    fn points(&self) -> f64 {
        self.parts.iter().map(|part| part.points).sum()
    }

    fn is_all_or_nothing(&self) -> bool {
        matches!(&self.parts[..], [only] if only.is_all_or_nothing())
    }
}

impl Acceptance {
    fn of(group: &Group, items: &[Item]) -> Acceptance {
        let is_sure = |item: &Item| item.acceptance.cases().is_some_and(<[_]>::is_empty);
        let needs = |cases: Option<Vec<TestCase>>| cases.map_or(Acceptance::Several, Acceptance::Needs);
        match (Demand::of(group), items) {
            (Demand::Nothing, _) => Acceptance::Needs(Vec::new()),
            (_, [only]) => only.acceptance.clone(),
            (Demand::Any, [first, ..]) if stops_at_a_failure(group) => needs(first.acceptance.cases().map(Vec::from)),
            (Demand::Any, _) if items.iter().any(is_sure) => Acceptance::Needs(Vec::new()),
            (Demand::Any, _) => Acceptance::Several,
            (Demand::All, _) if items.iter().all(|item| matches!(item.acceptance, Acceptance::Whole(_))) => {
                Acceptance::Whole(group.all_cases())
            }
            (Demand::All, _) => {
                let each: Option<Vec<&[TestCase]>> = items.iter().map(|item| item.acceptance.cases()).collect();
                needs(each.map(|each| each.concat()))
            }
        }
    }

    /// Those that must pass, if that says it all.
    fn cases(&self) -> Option<&[TestCase]> {
        match self {
            Acceptance::Whole(cases) | Acceptance::Needs(cases) => Some(cases),
            Acceptance::Several => None,
        }
    }
}

impl Aggregate {
    fn of(group: &Group) -> Aggregate {
        let named = |flag: &String| match flag.as_str() {
            "sum" => Some(Aggregate::Sum),
            "avg" => Some(Aggregate::Average),
            "min" => Some(Aggregate::Least),
            "max" => Some(Aggregate::Most),
            _ => None,
        };
        group.settings.words("grader_flags").iter().rev().find_map(named).unwrap_or(Aggregate::Sum)
    }

    /// The score when every case passes.
    fn over(self, items: &[Item]) -> f64 {
        let scores = items.iter().map(Item::points);
        match self {
            Aggregate::Sum => scores.sum(),
            Aggregate::Average => scores.sum::<f64>() / items.len() as f64,
            Aggregate::Least => scores.fold(f64::INFINITY, f64::min),
            Aggregate::Most => scores.fold(0.0, f64::max),
        }
    }
}

impl Demand {
    fn of(group: &Group) -> Demand {
        let flags = group.settings.words("grader_flags");
        let mode = flags.iter().rfind(|flag| matches!(flag.as_str(), "worst_error" | "first_error" | "always_accept"));
        if mode.is_some_and(|mode| mode == "always_accept") {
            Demand::Nothing
        } else if flags.contains(&"accept_if_any_accepted".into()) {
            Demand::Any
        } else {
            Demand::All
        }
    }
}
