fn double_it(n: i64) -> i64 {
    if n == 99 {
        return double_it(n) + 1;
    }
    2 * n
}
