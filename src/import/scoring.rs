//! Turns a package's groups, and its way of adding up their scores, into rules with points.

use super::data::{Group, SAMPLE, SECRET, TestCase};
use super::error::{ImportError, unsupported};
use super::metadata::Metadata;
use super::remarks::Remarks;

/// What becomes one rule. Its cases all have the same flags.
pub struct Part {
    /// That of its group.
    pub name: String,
    pub cases: Vec<TestCase>,
    pub points: f64,
    /// Whether each case earns its share, and not all or nothing.
    pub is_partial: bool,
}

impl Part {
    fn whole(group: &Group, points: f64) -> Part {
        Part { name: group.name.clone(), cases: group.all_cases(), points, is_partial: false }
    }

    pub fn is_sample(&self) -> bool {
        self.name.split('/').next() == Some(SAMPLE)
    }

    fn is_all_or_nothing(&self) -> bool {
        !self.is_partial || self.cases.len() == 1
    }
}

pub fn parts(root: &Group, metadata: &Metadata, remarks: &mut Remarks) -> Result<Vec<Part>, ImportError> {
    let mut parts = Vec::new();
    for group in &root.groups {
        let is_ignored = !metadata.is_legacy || root.settings.words("grader_flags").contains(&"ignore_sample".into());
        parts.extend(match group.name.as_str() {
            SAMPLE if !metadata.is_scoring || is_ignored => vec![Part::whole(group, 0.0)],
            _ if !metadata.is_scoring && group.any(&survives_a_failure) => {
                return unsupported("it is pass-fail, and its grader accepts a group in which a case fails");
            }
            _ if !metadata.is_scoring => pass_fail(group),
            _ if metadata.is_legacy || group.any(&has_legacy_scores) => legacy(group, remarks)?,
            _ => later(root, group)?,
        });
    }
    if metadata.is_scoring && metadata.is_legacy && parts.iter().any(|part| part.is_sample() && part.points > 0.0) {
        if Aggregate::of(root) != Aggregate::Sum {
            return unsupported("the scores of its samples and its secret cases are not simply added up");
        }
        remarks.note("The samples earn points, as the package does not say `ignore_sample`.");
    }
    let mut alike = Vec::new();
    for part in parts {
        alike.extend(by_flags(part, metadata.is_scoring)?);
    }
    Ok(alike)
}

/// A point for each group.
fn pass_fail(secret: &Group) -> Vec<Part> {
    let mut parts: Vec<Part> = secret.groups.iter().map(|group| Part::whole(group, 1.0)).collect();
    if !secret.cases.is_empty() {
        parts.insert(0, Part { cases: secret.cases.clone(), ..Part::whole(secret, 1.0) });
    }
    parts
}

#[derive(Clone, Copy, PartialEq)]
enum Aggregate {
    Sum,
    Average,
    Least,
    Most,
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
}

/// Packages in the drafts of the later format often keep them.
fn has_legacy_scores(group: &Group) -> bool {
    ["accept_score", "grader_flags"].iter().any(|key| group.settings.text(key).is_some())
}

fn survives_a_failure(group: &Group) -> bool {
    let flags = group.settings.words("grader_flags");
    let mode = flags.iter().rfind(|flag| matches!(flag.as_str(), "worst_error" | "first_error" | "always_accept"));
    mode.is_some_and(|mode| mode == "always_accept") || flags.contains(&"accept_if_any_accepted".into())
}

/// As the legacy format's default grader scores a group.
fn legacy(group: &Group, remarks: &mut Remarks) -> Result<Vec<Part>, ImportError> {
    let (name, aggregate) = (&group.name, Aggregate::of(group));
    let each = group.settings.number("accept_score")?.unwrap_or(1.0);
    if each < 0.0 || group.settings.number("reject_score")?.is_some_and(|score| score != 0.0) {
        return unsupported(format!("data/{name} has a score for a rejected case, or one below 0"));
    }
    let survives_a_failure = survives_a_failure(group);
    let goes_on = group.settings.words("on_reject") == ["continue"];

    let (mut parts, mut scores) = (Vec::new(), vec![each; group.cases.len()]);
    if !group.cases.is_empty() {
        let points = each * group.cases.len() as f64;
        parts.push(Part { name: name.clone(), cases: group.cases.clone(), points, is_partial: survives_a_failure });
    }
    let mut has_only_whole_groups = true;
    for inner in &group.groups {
        let its = legacy(inner, remarks)?;
        has_only_whole_groups &= matches!(&its[..], [only] if only.is_all_or_nothing());
        scores.push(its.iter().map(|part| part.points).sum());
        parts.extend(its);
    }
    let best = match aggregate {
        Aggregate::Least => Some(scores.iter().copied().fold(f64::INFINITY, f64::min)),
        Aggregate::Most if !survives_a_failure => Some(scores.iter().copied().fold(0.0, f64::max)),
        _ => None,
    };
    match (aggregate, best) {
        _ if scores.len() == 1 => return Ok(parts),
        (_, Some(best)) if has_only_whole_groups => return Ok(vec![Part::whole(group, best)]),
        (Aggregate::Least | Aggregate::Most, _) => {
            return unsupported(format!("data/{name} takes the least or the most of partial scores"));
        }
        (Aggregate::Average, _) => parts.iter_mut().for_each(|part| part.points /= scores.len() as f64),
        (Aggregate::Sum, _) => {}
    }
    if group.groups.is_empty() && survives_a_failure && !goes_on {
        return unsupported(format!("data/{name} scores its cases only up to the first that fails"));
    }
    let is_each_on_its_own = survives_a_failure && goes_on;
    if !group.groups.is_empty() && !is_each_on_its_own {
        remarks
            .note("Each group earns its points by itself. In the package, failing one can cost those of the others.");
    }
    Ok(parts)
}

/// As the later versions score the secret cases.
fn later(root: &Group, secret: &Group) -> Result<Vec<Part>, ImportError> {
    let (most, aggregation) = scoring_of(secret)?;
    let mut parts = Vec::new();
    match aggregation.as_deref().unwrap_or("sum") {
        "sum" if secret.groups.is_empty() => {
            parts.push(Part { is_partial: true, ..Part::whole(secret, most.unwrap_or(100.0)) });
        }
        "sum" if !secret.cases.is_empty() => {
            return Err(ImportError::invalid("data/secret", "it has both cases and groups, so its scores are unclear"));
        }
        "sum" => {
            for group in &secret.groups {
                parts.push(later_group(root, group)?);
            }
        }
        "min" if !secret.groups.is_empty() => {
            let groups: Vec<Part> = secret.groups.iter().map(|its| later_group(root, its)).collect::<Result<_, _>>()?;
            if !groups.iter().all(Part::is_all_or_nothing) {
                return unsupported("data/secret takes the least of partial scores");
            }
            parts.push(Part::whole(secret, groups.iter().map(|part| part.points).fold(f64::INFINITY, f64::min)));
        }
        _ => parts.push(Part::whole(secret, most.unwrap_or(100.0))),
    }
    for part in &mut parts {
        add_required(root, secret, part)?;
    }
    Ok(parts)
}

fn later_group(root: &Group, group: &Group) -> Result<Part, ImportError> {
    let (most, aggregation) = scoring_of(group)?;
    let Some(points) = most else {
        return unsupported(format!("data/{} has no `max_score`, so its scores come from the validator", group.name));
    };
    let mut part = Part { is_partial: aggregation.as_deref() == Some("sum"), ..Part::whole(group, points) };
    add_required(root, group, &mut part)?;
    Ok(part)
}

/// A group's greatest score and its aggregation, where it gives them. Drafts of the format had them under `scoring`.
fn scoring_of(group: &Group) -> Result<(Option<f64>, Option<String>), ImportError> {
    let (own, draft, folder) = (&group.own, group.own.inner("scoring"), format!("data/{}", group.name));
    if own.text("max_score").or(draft.text("score")).is_some_and(|most| most == "unbounded") {
        return unsupported(format!("the score of {folder} is unbounded"));
    }
    let most = own.number("max_score")?.or(draft.number("score")?);
    let aggregation = own.text("score_aggregation").or(draft.text("aggregation"));
    if most.is_some_and(|most| most < 0.0) {
        return Err(ImportError::invalid(&folder, "its score is below 0"));
    }
    match aggregation.as_deref() {
        None | Some("pass-fail" | "sum" | "min") => Ok((most, aggregation)),
        Some(other) => Err(ImportError::invalid(&folder, format!("`{other}` is not a way to add up scores"))),
    }
}

/// A part that counts only if other groups pass is one that has their cases too.
fn add_required(root: &Group, group: &Group, part: &mut Part) -> Result<(), ImportError> {
    for name in [group.own.words("require_pass"), group.own.inner("scoring").words("require_pass")].concat() {
        let found = root.find(&name).or_else(|| root.find(&format!("{SECRET}/{name}")));
        let required = match found {
            None if name == SAMPLE => continue,
            // Being earlier, it cannot lead back here.
            Some(required) if !required.name.is_empty() && required.name < group.name && required.name != SECRET => {
                required
            }
            _ => {
                let reason = format!("`require_pass` names {name}, which is not an earlier group");
                return Err(ImportError::invalid(&format!("data/{}", group.name), reason));
            }
        };
        if !part.is_all_or_nothing() {
            return unsupported(format!("data/{} gives partial scores only if another group passes", part.name));
        }
        part.is_partial = false;
        let mut more = required.all_cases();
        more.retain(|case| part.cases.iter().all(|other| other.name != case.name));
        if !more.is_empty() {
            part.cases.extend(more);
            add_required(root, required, part)?;
        }
    }
    Ok(())
}

/// A rule has one set of flags, so a part with several is split, where that leaves the scores as they are.
fn by_flags(part: Part, is_scoring: bool) -> Result<Vec<Part>, ImportError> {
    let mut sets: Vec<Vec<TestCase>> = Vec::new();
    for case in &part.cases {
        match sets.iter_mut().find(|set| set[0].flags == case.flags) {
            Some(set) => set.push(case.clone()),
            None => sets.push(vec![case.clone()]),
        }
    }
    if sets.len() > 1 && is_scoring && !part.is_partial && part.points > 0.0 {
        return unsupported(format!("the cases that data/{} must all pass have different flags", part.name));
    }
    let share = |cases: &[TestCase]| if is_scoring { cases.len() as f64 / part.cases.len() as f64 } else { 1.0 };
    let split = |cases: Vec<TestCase>| Part {
        name: part.name.clone(),
        points: part.points * share(&cases),
        is_partial: part.is_partial,
        cases,
    };
    Ok(sets.into_iter().map(split).collect())
}
