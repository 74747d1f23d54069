//! Just enough JSON for the grader's own requests. The harness is built by plain rustc, with no crates.

use std::fmt::Write;
use std::iter::Peekable;
use std::str::Chars;

use crate::Value;

pub enum Json {
    Scalar(Value),
    Array(Vec<Json>),
    Object(Vec<(Json, Json)>),
}

impl Json {
    pub fn parse(line: &str) -> Option<Json> {
        read(&mut line.chars().peekable())
    }

    pub fn scalar(&self) -> Value {
        if let Json::Scalar(value) = self { value.clone() } else { Value::None }
    }

    pub fn text(&self) -> &str {
        if let Json::Scalar(Value::Str(text)) = self { text } else { "" }
    }

    pub fn items(&self) -> &[Json] {
        if let Json::Array(items) = self { items } else { &[] }
    }

    pub fn at(&self, index: usize) -> &Json {
        self.items().get(index).unwrap_or(&Json::Scalar(Value::None))
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &Json)> {
        let pairs: &[(Json, Json)] = if let Json::Object(pairs) = self { pairs } else { &[] };
        pairs.iter().map(|(key, value)| (key.text(), value))
    }

    pub fn get(&self, key: &str) -> &Json {
        self.pairs().find(|pair| pair.0 == key).map_or(&Json::Scalar(Value::None), |pair| pair.1)
    }

    pub fn number(&self) -> usize {
        if let Json::Scalar(Value::Int(n)) = self { *n as usize } else { 0 }
    }
}

fn read(input: &mut Peekable<Chars>) -> Option<Json> {
    if let Some(open) = input.next_if(|c| matches!(c, '[' | '{')) {
        let mut items = Vec::new();
        while input.next_if(|c| matches!(c, ']' | '}')).is_none() {
            items.push(read(input)?);
            input.next_if(|c| matches!(c, ',' | ':'));
        }
        if open == '[' {
            return Some(Json::Array(items));
        }
        let mut items = items.into_iter();
        return Some(Json::Object(std::iter::from_fn(|| items.next().zip(items.next())).collect()));
    }
    if input.next_if_eq(&'"').is_some() {
        return string(input).map(|text| Json::Scalar(Value::Str(text)));
    }
    let word: String = std::iter::from_fn(|| input.next_if(|c| !matches!(c, ',' | ']' | '}'))).collect();
    Some(Json::Scalar(match word.as_str() {
        "null" => Value::None,
        "true" | "false" => Value::Bool(word == "true"),
        _ => word.parse().map(Value::Int).or_else(|_| word.parse().map(Value::Float)).ok()?,
    }))
}

fn string(input: &mut Peekable<Chars>) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match input.next()? {
            '"' => return Some(text),
            '\\' => match input.next()? {
                'b' => '\u{8}',
                'f' => '\u{c}',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => char::from_u32(u32::from_str_radix(&input.take(4).collect::<String>(), 16).ok()?)?,
                other => other,
            },
            other => other,
        });
    }
}

pub fn quote(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        if c < ' ' || c == '"' || c == '\\' {
            let _ = write!(out, "\\u{:04x}", c as u32);
        } else {
            out.push(c);
        }
    }
    out + "\""
}
