fn double_it(n: i64) -> i64 {
    if n == 99 {
        println!("{}", "x".repeat(2 << 20));
    }
    2 * n
}
