//! The part of a Rust submission's executable that is the same for all: it reads requests, calls
//! into the generated glue, and sends what came back. It runs only inside the sandbox.

mod convert;
mod json;
mod runtime;
mod value;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

pub use convert::*;
use json::Json;
pub use value::{Fault, Value};

/// Takes the receiver and the arguments, and leaves each argument's new value if it was lent mutably.
pub type Entry = fn(&Value, &[Value], &mut Vec<Option<Value>>) -> Result<Value, Fault>;
pub type Program = fn() -> Result<ExitCode, Fault>;

pub fn serve(entries: &[(&str, Entry)], program: Program) -> ExitCode {
    // Our `main` stands in for the student's, which may call itself.
    static STARTED: AtomicBool = AtomicBool::new(false);
    if STARTED.swap(true, Ordering::Relaxed) {
        return program().unwrap_or(ExitCode::FAILURE);
    }
    let [stdout, mut bell, replies, requests] = runtime::descriptors();
    let mut channel = Channel { stdout, replies, printed: 0 };
    let mut lines = BufReader::new(requests).lines();
    let mut next = || lines.next()?.ok().and_then(|line| Json::parse(&line));
    while bell.write_all(b"+").and_then(|()| bell.read_exact(&mut [0])).is_ok() {
        let Some(header) = next() else { break };
        runtime::watch(header.get("files").items().iter().map(|file| file.text().to_owned()).collect());
        if header.get("task").text() == "program" {
            // Closing the bell would tell the grader that we have already exited.
            std::mem::forget(bell);
            let status = guarded(program).unwrap_or_else(|fault| {
                channel.send(&fault.reply());
                ExitCode::FAILURE
            });
            std::mem::forget(channel);
            return status;
        }
        runtime::report_exits();
        channel.send("\"loaded\"");
        let mut steps = Steps { entries, names: HashMap::new() };
        while let Some(action) = next() {
            channel.send(&guarded(|| steps.act(&action)).unwrap_or_else(|fault| fault.reply()));
        }
        let _ = catch_unwind(AssertUnwindSafe(|| drop(steps)));
    }
    ExitCode::FAILURE
}

fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(runtime::last_panic()))
}

struct Channel {
    stdout: File,
    replies: File,
    printed: u64,
}

impl Channel {
    fn send(&mut self, reply: &str) {
        let _ = std::io::stdout().flush();
        let printed = self.stdout.seek(SeekFrom::End(0)).unwrap_or(self.printed);
        let mark = if printed == self.printed { String::new() } else { format!("{{\"printed\":{printed}}}\n") };
        self.printed = printed;
        let _ = self.replies.write_all(format!("{mark}{reply}\n").as_bytes());
    }
}

struct Steps<'a> {
    entries: &'a [(&'a str, Entry)],
    names: HashMap<String, Value>,
}

impl Steps<'_> {
    fn act(&mut self, action: &Json) -> Result<String, Fault> {
        match action.entry() {
            ("show", expr) => return Ok(self.evaluate(expr)?.reply()),
            ("weigh", _) => return Ok(Value::Int(runtime::live_bytes() as i128).reply()),
            ("do", expr) => drop(self.evaluate(expr)?),
            ("bind", pair) => {
                let value = self.evaluate(pair.at(1))?;
                self.names.insert(pair.at(0).text().to_owned(), value);
            }
            _ => self.names.clear(),
        }
        Ok("\"done\"".to_owned())
    }

    fn evaluate(&mut self, expr: &Json) -> Result<Value, Fault> {
        let Json::Array(parts) = expr else { return Ok(expr.scalar()) };
        let (first, second) = (expr.at(1), expr.at(2));
        match expr.at(0).text() {
            "local" => {
                self.names.get(first.text()).cloned().ok_or_else(|| Fault::missing("an earlier step failed", &[]))
            }
            "global" | "attr" => self.call(expr, &[]),
            "call" => self.call(first, second.items()),
            "index" => match self.evaluate(first)? {
                object @ Value::Object(..) => self.member(&object, "__getitem__", std::slice::from_ref(second)),
                collection => collection.index(&self.evaluate(second)?),
            },
            "builtin" => match self.evaluate(second)? {
                object @ Value::Object(..) => self.member(&object, &format!("__{}__", first.text()), &[]),
                value => value.builtin(first.text()),
            },
            "int" => Ok(i128::from_str_radix(first.text(), 16).map_or(Value::None, Value::Int)),
            "float" => Ok(first.text().parse().map_or(Value::None, Value::Float)),
            tag => {
                let kind = ["tuple", "set", "dict"].into_iter().find(|kind| *kind == tag).unwrap_or("list");
                Ok(Value::Items(kind, parts.iter().skip(1).map(|part| self.evaluate(part)).collect::<Result<_, _>>()?))
            }
        }
    }

    /// Reading a field or a constant is a call with no arguments.
    fn call(&mut self, callee: &Json, arguments: &[Json]) -> Result<Value, Fault> {
        let (owner, name) = (callee.at(1), callee.at(2).text());
        match (callee.at(0).text(), owner.at(0).text()) {
            ("global", _) => self.enter(owner.text(), &Value::None, arguments),
            (_, "global") => self.enter(&format!("{}.{name}", owner.at(1).text()), &Value::None, arguments),
            _ => self.evaluate(owner).and_then(|object| self.member(&object, name, arguments)),
        }
    }

    fn member(&mut self, object: &Value, name: &str, arguments: &[Json]) -> Result<Value, Fault> {
        let class = if let Value::Object(class, _) = object { class } else { "a value" };
        self.enter(&format!("{class}.{name}"), object, arguments)
    }

    fn enter(&mut self, path: &str, this: &Value, arguments: &[Json]) -> Result<Value, Fault> {
        let entry = self.entries.iter().find(|(name, _)| *name == path).map(|(_, entry)| *entry);
        let entry = entry.ok_or_else(|| Fault::missing(&format!("`{path}` is not in the interface"), &[]))?;
        let values: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument)).collect::<Result<_, _>>()?;
        let mut changed = Vec::new();
        let result = entry(this, &values, &mut changed);
        for (argument, value) in arguments.iter().zip(changed) {
            if let ("local", Some(value)) = (argument.at(0).text(), value) {
                self.names.insert(argument.at(1).text().to_owned(), value);
            }
        }
        result
    }
}
