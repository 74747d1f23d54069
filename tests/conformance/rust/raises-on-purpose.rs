fn first(xs: &[i64]) -> Result<i64, String> {
    xs.first().copied().ok_or("it is empty".to_owned())
}
