fn double_it(n: i64) -> i64 {
    if n == 99 {
        panic!("too large"); // HERE
    }
    2 * n
}
