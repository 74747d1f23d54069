fn first(xs: &[i64]) -> i64 {
    xs[0] // HERE
}
