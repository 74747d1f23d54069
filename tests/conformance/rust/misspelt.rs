fn double_itt(n: i64) -> i64 {
    2 * n
}
