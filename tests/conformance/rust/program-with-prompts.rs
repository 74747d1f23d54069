use std::io::Write;

fn ask(prompt: &str) -> i64 {
    print!("{prompt}");
    std::io::stdout().flush().unwrap();
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    line.trim().parse().unwrap()
}

fn main() {
    let sum = ask("First: ") + ask("Second: ");
    println!("{sum}");
}
