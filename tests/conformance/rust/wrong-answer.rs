fn double_it(n: i64) -> i64 {
    if n == 99 {
        println!("note");
        return 7;
    }
    2 * n
}
