//! Turns a package's groups, and its way of adding up their scores, into rules with points.

use super::data::{Group, SAMPLE, SECRET, TestCase};
use super::error::{ImportError, unsupported};
use super::legacy;
use super::metadata::Metadata;
use super::part::Part;
use super::remarks::Remarks;

/// The cases of each have the same flags.
pub fn parts(root: &Group, metadata: &Metadata, remarks: &mut Remarks) -> Result<Vec<Part>, ImportError> {
    let mut parts = Vec::new();
    if metadata.is_scoring && metadata.is_legacy {
        parts = legacy::parts(root, remarks)?;
    } else {
        for group in &root.groups {
            parts.extend(match group.name.as_str() {
                SAMPLE => vec![Part::whole(group, 0.0)],
                _ if !metadata.is_scoring && group.any(&legacy::survives_a_failure) => {
                    return unsupported("it is pass-fail, and its grader accepts a group in which a case fails");
                }
                _ if !metadata.is_scoring => pass_fail(group),
                _ if group.any(&legacy::has_scores) => legacy::secret_parts(group, remarks)?,
                _ => later(root, group)?,
            });
        }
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
