use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::process::ExitCode;
use std::{env, fs};

#[derive(Default)]
struct Traffic {
    requests: u64,
    errors: u64,
    slowest_ms: u64,
}

/// A request's path, status and time.
fn parse(line: &str) -> Option<(&str, u64, u64)> {
    let number = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, path, status, time] => Some((path, number(status)?, number(time)?)),
        _ => None,
    }
}

fn field(text: &str) -> String {
    if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
}

fn report(by_path: &BTreeMap<&str, Traffic>) -> String {
    let mut rows: Vec<_> = by_path.iter().collect();
    // The sort is stable, so ties stay in the map's order.
    rows.sort_by_key(|(_, traffic)| Reverse(traffic.requests));
    let mut report = String::from("path,requests,errors,slowest_ms\n");
    for (path, Traffic { requests, errors, slowest_ms }) in rows {
        report += &format!("{},{requests},{errors},{slowest_ms}\n", field(path));
    }
    report
}

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let [log_name, report_name] = &args[..] else {
        eprintln!("Usage: main LOG REPORT");
        return ExitCode::from(2);
    };
    let Ok(log) = fs::read_to_string(log_name) else {
        eprintln!("Cannot read {log_name}");
        return ExitCode::FAILURE;
    };
    let (mut by_path, mut used, mut skipped) = (BTreeMap::<&str, Traffic>::new(), 0, 0);
    for line in log.lines().filter(|line| !line.trim().is_empty()) {
        let Some((path, status, time)) = parse(line) else {
            skipped += 1;
            continue;
        };
        let traffic = by_path.entry(path).or_default();
        traffic.requests += 1;
        traffic.errors += u64::from(status >= 400);
        traffic.slowest_ms = traffic.slowest_ms.max(time);
        used += 1;
    }
    fs::write(report_name, report(&by_path)).expect("the report cannot be written");
    println!("{used} requests, {skipped} skipped");
    ExitCode::SUCCESS
}
