//! One entry of a problem's `packages`.

use std::fmt;

const COMPARISONS: [&str; 7] = ["==", ">=", "<=", "~=", "!=", ">", "<"];
/// An installer takes a name that ends so for a file.
const ARCHIVES: [&str; 10] = [".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".xz", ".txz", ".tlz"];

/// A package's name, with any extras and versions. It cannot be taken for an option, an address or a path.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Requirement {
    name: String,
    /// `[a,b]`, or nothing.
    extras: String,
    /// `>=1,<2`, or nothing.
    versions: String,
}

impl Requirement {
    pub fn parse(text: &str) -> Option<Requirement> {
        let (head, versions) = text.split_at(text.find(['=', '<', '>', '~', '!']).unwrap_or(text.len()));
        let (name, extras) = head.split_at(head.find('[').unwrap_or(head.len()));
        let (name, extras) = (name.trim(), extras.trim());
        let is_archive = ARCHIVES.iter().any(|ending| name.to_lowercase().ends_with(ending));
        let in_brackets = extras.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let are_extras = extras.is_empty() || in_brackets.is_some_and(|names| names.split(',').all(is_name));
        let are_versions = versions.is_empty() || versions.split(',').all(is_bound);
        if !is_name(name) || is_archive || !are_extras || !are_versions {
            return None;
        }
        let packed = |part: &str| part.split_whitespace().collect();
        Some(Requirement { name: name.to_owned(), extras: packed(extras), versions: packed(versions) })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it allows one version only.
    pub fn is_pinned(&self) -> bool {
        self.versions.split(',').any(|bound| bound.starts_with("==") && !bound.contains('*'))
    }

    pub fn listed(requirements: &[Requirement]) -> String {
        requirements.iter().map(Requirement::to_string).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}{}", self.name, self.extras, self.versions)
    }
}

fn is_name(text: &str) -> bool {
    let (text, is_plain) = (text.trim(), |c: char| c.is_ascii_alphanumeric());
    text.starts_with(is_plain) && text.ends_with(is_plain) && text.chars().all(|c| is_plain(c) || "._-".contains(c))
}

/// As `>= 1.2` is.
fn is_bound(text: &str) -> bool {
    let version = COMPARISONS.iter().find_map(|comparison| text.trim().strip_prefix(comparison)).unwrap_or_default();
    let version = version.trim_start();
    version.starts_with(|c: char| c.is_ascii_digit())
        && version.chars().all(|c| c.is_ascii_alphanumeric() || ".*+!".contains(c))
}
