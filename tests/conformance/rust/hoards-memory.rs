fn double_it(n: i64) -> i64 {
    if n == 99 {
        std::hint::black_box(vec![1u8; 1 << 30]);
    }
    2 * n
}
