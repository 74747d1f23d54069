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

pub fn serve(entries: &[Entry], program: Program) -> ExitCode {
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
        let mut steps = Steps { entries, slots: HashMap::new(), results: Vec::new() };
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
    entries: &'a [Entry],
    slots: HashMap<usize, Value>,
    results: Vec<Value>,
}

impl Steps<'_> {
    fn act(&mut self, action: &Json) -> Result<String, Fault> {
        let fate = action.at(0);
        match fate.text() {
            "weigh" => return Ok(Value::Int(runtime::live_bytes() as i128).reply()),
            "again" => self.slots.clear(),
            _ => self.results.clear(),
        }
        for operation in action.items().iter().skip(1) {
            let result = self.run(operation)?;
            self.results.push(result);
        }
        let value = self.results.drain(..).next_back().unwrap_or(Value::None);
        match fate.text() {
            "show" => return Ok(value.reply()),
            "drop" | "again" => {}
            _ => _ = self.slots.insert(fate.number(), value),
        }
        Ok("\"done\"".to_owned())
    }

    fn run(&mut self, operation: &Json) -> Result<Value, Fault> {
        match operation.at(0).text() {
            "entry" => self.enter(operation.at(1).number(), operation.at(2), operation.at(3).items()),
            "value" => Ok(self.operand(operation.at(1))),
            "item" => self.operand(operation.at(1)).index(&self.operand(operation.at(2))),
            name => self.operand(operation.at(1)).builtin(name),
        }
    }

    fn operand(&self, written: &Json) -> Value {
        let Json::Array(parts) = written else { return written.scalar() };
        let first = written.at(1);
        match written.at(0).text() {
            "slot" => self.slots.get(&first.number()).cloned().unwrap_or(Value::None),
            "result" => self.results.get(first.number()).cloned().unwrap_or(Value::None),
            "int" => i128::from_str_radix(first.text(), 16).map_or(Value::None, Value::Int),
            "float" => first.text().parse().map_or(Value::None, Value::Float),
            tag => {
                let kind = ["tuple", "set", "dict"].into_iter().find(|kind| *kind == tag).unwrap_or("list");
                Value::Items(kind, parts.iter().skip(1).map(|part| self.operand(part)).collect())
            }
        }
    }

    fn enter(&mut self, entry: usize, receiver: &Json, arguments: &[Json]) -> Result<Value, Fault> {
        let values: Vec<Value> = arguments.iter().map(|argument| self.operand(argument)).collect();
        let mut changed = Vec::new();
        let result = self.entries[entry](&self.operand(receiver), &values, &mut changed);
        for (argument, value) in arguments.iter().zip(changed) {
            if let ("slot", Some(value)) = (argument.at(0).text(), value) {
                self.slots.insert(argument.at(1).number(), value);
            }
        }
        result
    }
}
