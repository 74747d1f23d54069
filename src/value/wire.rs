//! Values as JSON, on their way to and from a harness.
//!
//! `null`, booleans, strings, finite floats and integers below 2^53 stand for themselves. Anything
//! else is an array that starts with a tag: `["list", 1, 2]`, `["dict", KEY, VALUE, ...]`,
//! `["int", "-ff"]` and `["bytes", "00ff"]` in hex, `["float", "nan"]`, `["other", DESCRIPTION]`.
//!
//! | Form | Is |
//! |---|---|
//! | `["object", CLASS, FIELD, VALUE, ...]` | An instance of one of the header's `classes`. A field that it lacks is `other`. |
//! | `["member", CLASS, NAME]` | A member of an enum. |
//! | `["also", OBJECT, VALUE]` | Either of those, or nodes, that is another value too, as a named tuple is a tuple. |
//! | `["nodes", CLASS, ["list", FIELD, ...], VALUE, LINK, ..., VALUE, LINK, ...]` | Every node that can be reached from the first, once each, for a class with links. A link is the number of a node, `null`, or `other`. |
//! | `["standard", NAME, PART, ...]` | One of Python's standard values; `Standard` lists the parts. |

use std::cell::Cell;
use std::fmt;

use num_bigint::BigInt;
use serde::de::{self, DeserializeSeed, SeqAccess};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Form, Kind, MAX_SIZE, Nodes, Object, Standard, Value};

/// The decoder's error for a value past [`MAX_SIZE`].
pub const VALUE_TOO_LARGE: &str = "a value too large to compare";

/// Serialises as `[TAG, ITEM, ...]`.
pub struct Tagged<I>(pub &'static str, pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Tagged<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut array = out.serialize_seq(None)?;
        array.serialize_element(self.0)?;
        self.1.clone().try_for_each(|item| array.serialize_element(&item))?;
        array.end()
    }
}

impl Value {
    /// Whether it is read back as it was. Some of what a harness tells us is never sent to one.
    pub fn survives_the_wire(&self) -> bool {
        let is_whole = match self {
            Value::Record(_) => false,
            Value::Object(object) => object.base.is_none(),
            Value::Nodes(nodes) => nodes.root == 0 && nodes.base.is_none(),
            _ => true,
        };
        is_whole && self.children().all(Value::survives_the_wire)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::None => out.serialize_unit(),
            Value::Bool(b) => out.serialize_bool(*b),
            Value::Int(n) if n.unsigned_abs() < 1 << 53 => out.serialize_i64(*n),
            Value::Int(n) => ("int", BigInt::from(*n).to_str_radix(16)).serialize(out),
            Value::Big(n) => ("int", n.to_str_radix(16)).serialize(out),
            Value::Float(x) if x.is_finite() => out.serialize_f64(*x),
            Value::Float(_) => ("float", self.to_string()).serialize(out),
            Value::Str(text) => out.serialize_str(text),
            Value::Bytes(bytes) => ("bytes", hex::encode(bytes)).serialize(out),
            Value::Items(kind, items) => Tagged(kind.name(), items.iter()).serialize(out),
            Value::Dict(pairs) | Value::Record(pairs) => {
                Tagged("dict", pairs.iter().flat_map(|(k, v)| [k, v])).serialize(out)
            }
            Value::Object(object) => match &object.form {
                Form::Member(name) => ("member", &object.class, name).serialize(out),
                Form::Fields(fields) => {
                    let parts = fields.iter().flat_map(|(name, value)| [name.as_str().into(), value.clone()]);
                    Tagged("object", [object.class.as_str().into()].into_iter().chain(parts)).serialize(out)
                }
            },
            Value::Nodes(nodes) => {
                let fields = nodes.fields.iter().map(|name| name.as_str().into()).collect();
                let head = [nodes.class.as_str().into(), Value::Items(Kind::List, fields)];
                Tagged("nodes", head.iter().chain(nodes.cells.iter())).serialize(out)
            }
            Value::Standard(standard, parts) => {
                Tagged("standard", [&standard.name().into()].into_iter().chain(parts)).serialize(out)
            }
            Value::Other(description) => ("other", description).serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Value, D::Error> {
        Decoder(&Cell::new(MAX_SIZE)).deserialize(input)
    }
}

/// Holds what is left of the size allowance, since the sender is not trusted to keep to it.
#[derive(Clone, Copy)]
struct Decoder<'a>(&'a Cell<usize>);

impl<'de> DeserializeSeed<'de> for Decoder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        let value = input.deserialize_any(self)?;
        self.0.set(self.0.get().checked_sub(value.own_size()).ok_or_else(|| de::Error::custom(VALUE_TOO_LARGE))?);
        Ok(value)
    }
}

impl<'de> de::Visitor<'de> for Decoder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_bool<E>(self, b: bool) -> Result<Value, E> {
        Ok(Value::Bool(b))
    }

    fn visit_i64<E>(self, n: i64) -> Result<Value, E> {
        Ok(Value::Int(n))
    }

    fn visit_u64<E>(self, n: u64) -> Result<Value, E> {
        Ok(i64::try_from(n).map_or_else(|_| BigInt::from(n).into(), Value::Int))
    }

    fn visit_f64<E>(self, x: f64) -> Result<Value, E> {
        Ok(Value::Float(x))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Value, A::Error> {
        let malformed = || de::Error::custom("a malformed value");
        let tag: &str = array.next_element()?.ok_or_else(malformed)?;
        if matches!(tag, "int" | "float" | "bytes" | "other") {
            return array.next_element()?.and_then(|text| scalar(tag, text)).ok_or_else(malformed);
        }
        if matches!(tag, "dict" | "record") {
            let mut pairs = Vec::new();
            while let Some(key) = array.next_element_seed(self)? {
                pairs.push((key, array.next_element_seed(self)?.ok_or_else(malformed)?));
            }
            return Ok(if tag == "dict" { Value::Dict(pairs.into()) } else { Value::Record(pairs.into()) });
        }
        let mut parts = Vec::new();
        while let Some(part) = array.next_element_seed(self)? {
            parts.push(part);
        }
        compound(tag, parts).ok_or_else(malformed)
    }
}

fn compound(tag: &str, parts: Vec<Value>) -> Option<Value> {
    let text = |value: Value| if let Value::Str(text) = value { Some(crate::text::clip(&text, 200)) } else { None };
    let items = |kind, parts: Vec<Value>| Some(Value::Items(kind, parts.into()));
    let object = |class, form| Some(Value::Object(Box::new(Object { class, form, base: None })));
    match tag {
        "list" => return items(Kind::List, parts),
        "tuple" => return items(Kind::Tuple, parts),
        "set" => return items(Kind::Set, parts),
        "array" => return items(Kind::Array, parts),
        _ => {}
    }
    let mut parts = parts.into_iter();
    match (tag, parts.next()?) {
        ("object", class) => {
            let fields = std::iter::from_fn(|| parts.next().and_then(text).zip(parts.next()));
            object(text(class)?, Form::Fields(fields.collect()))
        }
        ("member", class) => object(text(class)?, Form::Member(text(parts.next()?)?)),
        ("also", Value::Object(object)) => {
            Some(Value::Object(Box::new(Object { base: Some(parts.next()?), ..*object })))
        }
        ("also", Value::Nodes(nodes)) => Some(Value::Nodes(Box::new(Nodes { base: Some(parts.next()?), ..*nodes }))),
        ("nodes", class) => {
            let fields: Vec<String> = parts.next()?.children().cloned().map(text).collect::<Option<_>>()?;
            let is_whole = fields.len() >= 2 && parts.len() > 0 && parts.len().is_multiple_of(fields.len());
            let nodes = Nodes { class: text(class)?, fields, cells: parts.collect(), root: 0, base: None };
            is_whole.then(|| Value::Nodes(nodes.into()))
        }
        ("standard", name) => Some(Value::Standard(Standard::named(&text(name)?)?, parts.collect())),
        _ => None,
    }
}

fn scalar(tag: &str, text: String) -> Option<Value> {
    match tag {
        "int" => BigInt::parse_bytes(text.as_bytes(), 16).map(Value::from),
        "float" => text.parse().ok().map(Value::Float),
        "bytes" => hex::decode(text).ok().map(|bytes| Value::Bytes(bytes.into())),
        "other" => Some(Value::Other(crate::text::clip(&text, 200).into())),
        _ => None,
    }
}
