//! What some output must and must not hold, where its exact text is left free.

use regex::{Regex, RegexBuilder};

use super::output::{Comparison, lines};

#[derive(Clone, Debug)]
pub struct Phrases {
    /// In this order.
    pub contains: Vec<String>,
    pub lacks: Vec<String>,
    /// As written, and compiled to match the whole output.
    pub matches: Option<(String, Regex)>,
}

/// The first thing about some output that is not as it should be.
#[derive(Clone, Debug)]
pub enum Unmet {
    Absent(String),
    /// It is there, but not after the phrase that should come before it.
    OutOfOrder {
        phrase: String,
        after: String,
    },
    Present(String),
    NoMatch(String),
}

impl Phrases {
    pub fn regex(source: &str, comparison: Comparison) -> Result<Regex, regex::Error> {
        Regex::new(source)?;
        RegexBuilder::new(&format!(r"\A(?:{source})\n?\z")).case_insensitive(comparison.ignore_case).build()
    }

    pub fn unmet(&self, comparison: Comparison, output: &[u8]) -> Option<Unmet> {
        // As in any comparison of output, line ends and the white space before them do not count.
        let whole: String = lines(output).map(|line| String::from_utf8_lossy(line) + "\n").collect();
        let folded = |text: &str| {
            let text =
                if comparison.tokens { text.split_whitespace().collect::<Vec<_>>().join(" ") } else { text.to_owned() };
            if comparison.ignore_case { text.to_lowercase() } else { text }
        };
        let (haystack, raw) = (folded(&whole), folded(&String::from_utf8_lossy(output)));
        // A phrase may end in the very space that ends a prompt.
        if let Some(unmet) =
            self.first_absent(&haystack, &folded).filter(|_| self.first_absent(&raw, &folded).is_some())
        {
            return Some(unmet);
        }
        if let Some(phrase) =
            self.lacks.iter().find(|phrase| haystack.contains(&folded(phrase)) || raw.contains(&folded(phrase)))
        {
            return Some(Unmet::Present(phrase.clone()));
        }
        let (source, regex) = self.matches.as_ref()?;
        (!regex.is_match(&whole)).then(|| Unmet::NoMatch(source.clone()))
    }

    fn first_absent(&self, haystack: &str, folded: &dyn Fn(&str) -> String) -> Option<Unmet> {
        let mut rest = haystack;
        for (at, phrase) in self.contains.iter().enumerate() {
            rest = match rest.split_once(&folded(phrase)) {
                Some((_, after)) => after,
                None if haystack.contains(&folded(phrase)) => {
                    return Some(Unmet::OutOfOrder { phrase: phrase.clone(), after: self.contains[at - 1].clone() });
                }
                None => return Some(Unmet::Absent(phrase.clone())),
            };
        }
        None
    }
}
