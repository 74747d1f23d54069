fn double_it(n: i64) -> i64 {
    if n == 99 {
        (]; // HERE
    }
    2 * n
}
