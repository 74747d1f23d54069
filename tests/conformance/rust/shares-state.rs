static SEEN: std::sync::Mutex<Vec<i64>> = std::sync::Mutex::new(Vec::new()); // HERE

fn double_it(n: i64) -> i64 {
    let mut seen = SEEN.lock().unwrap();
    seen.push(n);
    2 * n * seen.iter().filter(|seen| **seen == n).count() as i64
}
