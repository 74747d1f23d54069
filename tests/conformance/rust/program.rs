fn main() {
    let numbers = std::io::stdin().lines().map(|line| line.unwrap().parse::<i64>().unwrap());
    println!("{}", numbers.sum::<i64>());
}
