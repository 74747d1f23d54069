//! Names from the interface, as other languages write them.

/// As JavaScript's `names.cjs` spells it too: an underscore goes only from between lower-case letters or digits.
pub fn camel_case(name: &str) -> String {
    let is_joinable = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let mut words = name.split('_');
    let mut previous = words.next().unwrap_or_default();
    let mut joined = previous.to_owned();
    for word in words {
        if previous.ends_with(is_joinable) && word.starts_with(is_joinable) {
            joined += &word[..1].to_ascii_uppercase();
            joined += &word[1..];
        } else {
            joined += "_";
            joined += word;
        }
        previous = word;
    }
    joined
}
