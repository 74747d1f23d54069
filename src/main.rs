fn main() -> std::process::ExitCode {
    grade::cli::main()
}
