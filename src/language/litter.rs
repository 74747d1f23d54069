//! What the languages' own tools leave in a folder, and the files that they give a special meaning.

/// What building or running a program leaves beside it.
const CACHE_FOLDERS: [&str; 2] = ["__pycache__", "CMakeFiles"];
/// Other people's code.
pub const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "venv"];
/// Files that mark their folder as an environment, or as a build's output.
pub const TOOL_MARKS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];
/// The stems of files that are imported by their folder's name.
pub const FOLDER_STEMS: [&str; 3] = ["__init__", "index", "mod"];

/// Whether a file or folder of this name is there only because of a tool, an editor or the system.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX" || CACHE_FOLDERS.contains(&name)
}
