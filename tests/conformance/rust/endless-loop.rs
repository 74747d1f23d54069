fn double_it(n: i64) -> i64 {
    if n == 99 {
        while n.to_string().len() > 1 {} // HERE
    }
    2 * n
}
