fn main() {
    // Files that are built into the program: adding one must rebuild it too.
    for folder in ["problems", "submissions", "src/language", "src/cli/templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
