fn double_it(n: i64) -> i64 {
    2 * n
}
