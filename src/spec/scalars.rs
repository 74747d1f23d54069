//! The small shapes that a problem file is written in, read so that a mistake keeps its line.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A scalar as it was typed, even `null` or nothing at all.
pub fn text<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    String::deserialize(input).map(Some)
}

/// Takes a key with nothing after it as an empty value, not as a key that is absent.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}

/// For a visitor that takes text: any other scalar as near as it can be told. `typed.rs` has it exactly.
macro_rules! scalars_as_text {
    ($($method:ident($type:ty))*) => {$(
        fn $method<E: de::Error>(self, scalar: $type) -> Result<Self::Value, E> {
            self.visit_str(&scalar.to_string())
        }
    )*};
}

/// One text or a list of them.
#[derive(Clone, Default)]
pub struct Texts(pub Vec<String>);

impl Texts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Texts {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if let [only] = self.0.as_slice() { only.serialize(out) } else { self.0.serialize(out) }
    }
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Texts, D::Error> {
        input.deserialize_any(TextsVisitor)
    }
}

struct TextsVisitor;

impl<'de> Visitor<'de> for TextsVisitor {
    type Value = Texts;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, or a list")
    }

    fn visit_unit<E>(self) -> Result<Texts, E> {
        Ok(Texts::default())
    }

    fn visit_str<E>(self, text: &str) -> Result<Texts, E> {
        Ok(Texts(vec![text.to_owned()]))
    }

    scalars_as_text!(visit_u64(u64) visit_i64(i64) visit_u128(u128) visit_i128(i128) visit_f64(f64) visit_bool(bool));

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Texts, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Texts)
    }
}

/// Reads [`Texts`] or a map into one type. By hand, as an untagged enum would lose the line of a mistake inside it.
pub struct TextsOrMap<M, T> {
    pub expecting: &'static str,
    pub of_texts: fn(Texts) -> T,
    pub of_map: fn(M) -> T,
}

impl<'de, M: Deserialize<'de>, T> Visitor<'de> for TextsOrMap<M, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expecting)
    }

    fn visit_unit<E: de::Error>(self) -> Result<T, E> {
        TextsVisitor.visit_unit().map(self.of_texts)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        TextsVisitor.visit_str(text).map(self.of_texts)
    }

    fn visit_u64<E: de::Error>(self, n: u64) -> Result<T, E> {
        TextsVisitor.visit_u64(n).map(self.of_texts)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        TextsVisitor.visit_seq(items).map(self.of_texts)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<T, A::Error> {
        M::deserialize(MapAccessDeserializer::new(entries)).map(self.of_map)
    }
}

/// Reads one text or a map into one type.
pub struct TextOrMap<M, T> {
    pub expecting: &'static str,
    pub of_text: fn(String) -> T,
    pub of_map: fn(M) -> T,
}

impl<'de, M: Deserialize<'de>, T> Visitor<'de> for TextOrMap<M, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expecting)
    }

    fn visit_unit<E: de::Error>(self) -> Result<T, E> {
        self.visit_str("")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        Ok((self.of_text)(text.to_owned()))
    }

    scalars_as_text!(visit_u64(u64) visit_i64(i64) visit_u128(u128) visit_i128(i128) visit_f64(f64) visit_bool(bool));

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<T, A::Error> {
        M::deserialize(MapAccessDeserializer::new(entries)).map(self.of_map)
    }
}

impl JsonSchema for Texts {
    fn schema_name() -> Cow<'static, str> {
        "Texts".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "array"], "items": {"type": ["string", "number"]}})
    }
}

/// A map that keeps its order.
#[derive(Clone)]
pub struct Named<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, item)| (name, item)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Named<T>, D::Error> {
        struct Entries<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Named<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("lines of the form `name: ...`")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Named<T>, A::Error> {
                std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Named)
            }
        }
        input.deserialize_map(Entries(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for Named<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Named{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, T>::json_schema(generator)
    }
}
