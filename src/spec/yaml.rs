//! Reading YAML without losing a line number, a repeated key or all of our memory.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

use serde::Deserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::typed::Outline;

/// What a file may come to, in bytes, once its aliases are written out.
const MAX_EXPANDED: usize = 32 << 20;
const SUSPICIOUS_DEPTH: usize = 1500;

/// The keys and positions that lead to a place in the file. A position is a number in a string.
pub type Route = Vec<String>;

/// `route!(parent; "key", 3)` is `parent` and then those.
macro_rules! route {
    ($parent:expr; $($part:expr),*) => { &[&$parent[..], &[$($part.to_string()),*]].concat() };
    ($($part:expr),*) => { &[$($part.to_string()),*] };
}
pub(super) use route;

pub fn parse<T: DeserializeOwned>(source: &str) -> Result<(T, Outline), serde_yaml::Error> {
    // The parser's time is quadratic in the depth of brackets, and it finds them too deep only after
    // reading them all. So it is first shown just their start, which also tells if they are only text.
    let mut depth = 0usize;
    let deepen = |c: char| {
        depth = (depth + usize::from(matches!(c, '[' | '{'))).saturating_sub(usize::from(matches!(c, ']' | '}')));
        depth > SUSPICIOUS_DEPTH
    };
    if let Some(end) = source.find(deepen)
        && let Err(error) =
            Audit(&Cell::new(MAX_EXPANDED)).deserialize(serde_yaml::Deserializer::from_str(&source[..end]))
        && error.to_string().contains("recursion limit")
    {
        return Err(error);
    }
    let outline = Audit(&Cell::new(MAX_EXPANDED)).deserialize(serde_yaml::Deserializer::from_str(source))?;
    Ok((serde_yaml::from_str(source)?, outline))
}

/// Where a `#` that was surely meant as text, as in `stdout: Item #1`, starts a comment.
pub fn swallowed_comment(source: &str) -> Option<usize> {
    let mut start = 0;
    source.split_inclusive('\n').find_map(|line| {
        start += line.len();
        let (key, value) = line.trim_start().split_once(": ")?;
        let comment = &value[value.find(" #")? + 1..];
        let is_text = if key == "snippet" {
            comment.starts_with("# E:")
        } else {
            matches!(key, "stdin" | "stdout" | "stderr" | "contains" | "lacks") && !comment.starts_with("# ")
        };
        (is_text && !value.trim_start().starts_with(['"', '\'', '|', '>'])).then_some(start - comment.len())
    })
}

/// The byte at which `route` ends. The parser tells a place only in an error, so we cause one there.
pub fn locate(source: &str, route: &[String]) -> Option<usize> {
    Seek(route).deserialize(serde_yaml::Deserializer::from_str(source)).err()?.location().map(|place| place.index())
}

struct Seek<'a>(&'a [String]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nothing")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let Some((position, rest)) = self.0.split_first() {
            for _ in 0..position.parse().unwrap_or(0) {
                items.next_element::<IgnoredAny>()?;
            }
            items.next_element_seed(Seek(rest))?;
        }
        Err(de::Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some((wanted, rest)) = self.0.split_first()
            && let Some(key) = entries.next_key::<String>()?
        {
            if key == *wanted {
                entries.next_value_seed(Seek(rest))
            } else {
                entries.next_value::<IgnoredAny>().map(drop)
            }?;
        }
        Err(de::Error::custom("here"))
    }
}

/// Walks the whole document before anything is built from it. Holds the bytes that it may still use.
#[derive(Clone, Copy)]
struct Audit<'a>(&'a Cell<usize>);

impl Audit<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let too_large =
            || E::custom(format!("with its aliases written out, this file is over {} MB", MAX_EXPANDED >> 20));
        self.0.set(self.0.get().checked_sub(bytes + 32).ok_or_else(too_large)?);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Audit<'_> {
    type Value = Outline;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Outline, D::Error> {
        input.deserialize_any(self)
    }
}

macro_rules! small_scalars {
    ($($method:ident($($type:ty)?))*) => {$(
        fn $method<E: de::Error>(self $(, _: $type)?) -> Result<Outline, E> {
            self.spend(0).map(|()| Outline::OtherScalar)
        }
    )*};
}

impl<'de> Visitor<'de> for Audit<'_> {
    type Value = Outline;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("plain YAML (a value that starts with `!` needs quotes)")
    }

    small_scalars!(visit_unit() visit_none() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128) visit_f64(f64));

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Outline, E> {
        self.spend(text.len()).map(|()| Outline::Text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Outline, A::Error> {
        let mut outlines = Vec::new();
        while let Some(item) = items.next_element_seed(self)? {
            outlines.push(item);
        }
        self.spend(0).map(|()| Outline::List(outlines))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Outline, A::Error> {
        let (mut seen, mut outlines) = (HashSet::new(), Vec::new());
        while let Some(key) = entries.next_key_seed(NewKey(&mut seen))? {
            self.spend(key.len())?;
            outlines.push((key, entries.next_value_seed(self)?));
        }
        self.spend(0).map(|()| Outline::Map(outlines))
    }
}

struct NewKey<'a>(&'a mut HashSet<String>);

impl<'de> DeserializeSeed<'de> for NewKey<'_> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<String, D::Error> {
        input.deserialize_str(self)
    }
}

impl Visitor<'_> for NewKey<'_> {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<String, E> {
        if self.0.insert(key.to_owned()) { Ok(key.to_owned()) } else { Err(E::custom(format!("repeated key `{key}`"))) }
    }
}
