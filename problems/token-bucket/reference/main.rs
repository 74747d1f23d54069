use std::collections::HashMap;
use std::error::Error;
use std::io::{self, BufWriter, Write};

/// Buckets count thousandths of a token, so they gain exactly `rate` of them each millisecond.
const SCALE: u64 = 1000;

struct Bucket {
    level: u64,
    updated: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let mut words = input.split_whitespace();
    let full = words.next().ok_or("no capacity")?.parse::<u64>()? * SCALE;
    let rate: u64 = words.next().ok_or("no rate")?.parse()?;

    let mut output = BufWriter::new(io::stdout().lock());
    let mut buckets = HashMap::new();
    let (mut allowed, mut requests) = (0, 0);
    while let (Some(time), Some(client), Some(cost)) = (words.next(), words.next(), words.next()) {
        let (now, price) = (time.parse::<u64>()?, cost.parse::<u64>()? * SCALE);
        let bucket = buckets.entry(client).or_insert(Bucket { level: full, updated: now });
        bucket.level = full.min(bucket.level + (now - bucket.updated) * rate);
        bucket.updated = now;
        requests += 1;
        if bucket.level >= price {
            bucket.level -= price;
            allowed += 1;
            writeln!(output, "allow {}", bucket.level / SCALE)?;
        } else {
            writeln!(output, "deny {}", bucket.level / SCALE)?;
        }
    }
    writeln!(output, "allowed {allowed} of {requests}")?;
    Ok(output.flush()?)
}
