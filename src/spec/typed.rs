//! A YAML document with every scalar as it was typed.
//!
//! The parser gives a scalar's own text only when it is asked for text, and it cannot be asked that of a map. So the
//! document is read a second time, by the outline that the first reading gave.

use std::fmt;

use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub enum Outline {
    Text,
    /// A number, a boolean, or nothing at all.
    OtherScalar,
    List(Vec<Outline>),
    Map(Vec<(String, Outline)>),
}

impl Outline {
    pub fn has_other_than_text_under(&self, wanted: &str) -> bool {
        match self {
            Outline::List(items) => items.iter().any(|item| item.has_other_than_text_under(wanted)),
            Outline::Map(entries) => entries.iter().any(|(key, value)| {
                if key == wanted { value.has_other_than_text() } else { value.has_other_than_text_under(wanted) }
            }),
            Outline::Text | Outline::OtherScalar => false,
        }
    }

    fn has_other_than_text(&self) -> bool {
        match self {
            Outline::Text => false,
            Outline::OtherScalar => true,
            Outline::List(items) => items.iter().any(Outline::has_other_than_text),
            Outline::Map(entries) => entries.iter().any(|(_, value)| value.has_other_than_text()),
        }
    }
}

/// Keys under which nothing at all means that there are none, and not an empty text.
const COLLECTIONS: [&str; 5] = ["args", "files", "writes", "steps", "before"];

pub fn as_typed(source: &str, outline: &Outline) -> Result<Value, serde_yaml::Error> {
    outline.deserialize(serde_yaml::Deserializer::from_str(source))
}

impl<'de> DeserializeSeed<'de> for &Outline {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        match self {
            Outline::Text | Outline::OtherScalar => String::deserialize(input).map(Value::String),
            Outline::List(_) | Outline::Map(_) => input.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for &Outline {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("what was there on the first reading")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let Outline::List(items) = self else { return Ok(Value::Null) };
        items.iter().map(|item| input.next_element_seed(item).map(Option::unwrap_or_default)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let Outline::Map(entries) = self else { return Ok(Value::Null) };
        let mut map = serde_json::Map::new();
        for (key, outline) in entries {
            input.next_key::<String>()?;
            let value = input.next_value_seed(outline)?;
            if !(matches!(outline, Outline::OtherScalar) && COLLECTIONS.contains(&key.as_str()) && value == "") {
                map.insert(key.clone(), value);
            }
        }
        Ok(Value::Object(map))
    }
}
