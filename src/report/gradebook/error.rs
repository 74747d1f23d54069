//! Why a gradebook is refused. All of these are known before any grading.

#[derive(Debug, thiserror::Error)]
pub enum GradebookError {
    #[error("the gradebook has no column `{0}`\nhelp: {1}")]
    NoColumn(String, String),
    #[error("several of the gradebook's columns are named `{0}`\nhelp: give one in full: {1}")]
    SeveralColumns(String, String),
    #[error(
        "the gradebook has no column of ids\nhelp: use Canvas's gradebook export, or Moodle's offline grading worksheet"
    )]
    NoIds,
    #[error("`{0}` tells who a student is, so it cannot take their grade")]
    TellsWho(String),
    #[error("`{0}` is not read when a gradebook is uploaded, so it cannot take a grade")]
    ReadOnly(String),
    #[error("the gradebook is empty")]
    Empty,
    #[error("the gradebook cannot be read as CSV: {0}")]
    Malformed(#[from] csv::Error),
    #[error(
        "`{0}` takes the words of a scale, and Moodle would skip every number in it\nhelp: set the assignment's grade type to Point, and download the worksheet again"
    )]
    Scale(String),
    #[error(
        "line {0} of the gradebook gives the column's maximum as `{1}`, which is not one clear number\nhelp: write it with two decimals and nothing else, as in 1000.00"
    )]
    UnclearMaximum(u64, String),
    #[error(
        "the class has work on several problems, and one column cannot tell them apart: {0}\nhelp: name the one that the column is for with --problem ID, or each of several to add them up"
    )]
    SeveralProblems(String),
    #[error(
        "the gradebook's column is out of {theirs}, but these grades are out of {ours}\nhelp: pass --scale to make full marks {theirs}, or --no-scale to write the points as they are"
    )]
    OtherMaximum { theirs: String, ours: String },
    #[error(
        "the worksheet is out of {theirs}, but these grades are out of {ours}, and Moodle skips a grade above its maximum\nhelp: pass --scale to make full marks {theirs}, or raise the assignment's maximum grade"
    )]
    AboveMaximum { theirs: String, ours: String },
    #[error(
        "--scale needs the column's maximum, and the gradebook does not give one\nhelp: keep Canvas's `Points Possible` row, or Moodle's `Maximum grade` column"
    )]
    NoMaximum,
    #[error("grades out of {ours} cannot be scaled to a column out of {theirs}\nhelp: pass --no-scale")]
    NothingToScale { theirs: String, ours: String },
}
