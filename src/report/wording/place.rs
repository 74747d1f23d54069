//! Where something is in a submission.

/// `main.py:7`, or `lab.ipynb, cell 3, line 2`.
pub fn place(file: &str, cell: Option<usize>, line: usize) -> String {
    match cell {
        Some(_) => format!("{}, line {line}", part(file, cell)),
        None => format!("{file}:{line}"),
    }
}

/// What lines are counted in: a file, or a cell of one.
pub fn part(file: &str, cell: Option<usize>) -> String {
    cell.map_or_else(|| file.to_owned(), |cell| format!("{file}, cell {cell}"))
}
