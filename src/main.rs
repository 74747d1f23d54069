fn main() -> std::process::ExitCode {
    grade::main()
}
