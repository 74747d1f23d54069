//! Fills one column in a copy of the instructor's own Canvas export or Moodle worksheet.

use std::collections::HashMap;

use csv::ByteRecord;

use crate::outcome::{Class, Student};
use crate::text;

/// Columns that may hold what a student's folder is named after.
const ACCOUNT_COLUMNS: [&str; 7] =
    ["sis user id", "sis login id", "integration id", "email address", "email", "id number", "username"];

const NAME_COLUMNS: [&str; 4] = ["student", "lastname", "firstname", "full name"];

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
    NotForGrades(String),
    #[error("the gradebook is empty")]
    Empty,
    #[error("the gradebook cannot be read as CSV: {0}")]
    Malformed(#[from] csv::Error),
}

/// Cells stay bytes, so that every one but ours goes back as it came.
pub struct Gradebook {
    has_bom: bool,
    delimiter: u8,
    rows: Vec<ByteRecord>,
    header: usize,
    column: usize,
    id_column: usize,
}

pub struct Filled {
    pub csv: Vec<u8>,
    pub count: usize,
    /// Whom it could not match, and anything else to know before uploading.
    pub remarks: Vec<String>,
}

/// One way to recognise a student.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Id(String),
    Account(String),
    /// Folded words, in any order.
    Name(Vec<String>),
}

fn cell(row: &ByteRecord, column: usize) -> String {
    String::from_utf8_lossy(row.get(column).unwrap_or_default()).trim().to_owned()
}

fn name_key(name: &str) -> Key {
    let mut words: Vec<String> = name
        .split([' ', ',', '_'])
        .map(|word| text::folded_chars(word).collect())
        .filter(|word: &String| !word.is_empty())
        .collect();
    words.sort();
    Key::Name(words)
}

/// `4411` from Canvas's `4411`, a spreadsheet's `4411.0` or Moodle's `Participant 4411`, in any language.
fn id_in(cell: &str) -> Option<String> {
    let cell = cell.strip_suffix(".0").unwrap_or(cell);
    Some(cell[cell.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].to_owned())
        .filter(|digits| !digits.is_empty())
}

impl Gradebook {
    pub fn read(bytes: Vec<u8>, column: &str) -> Result<Gradebook, GradebookError> {
        let length = bytes.len();
        let bytes = text::without_bom(bytes);
        let mut tables = Vec::new();
        for delimiter in [b'\t', b';', b','] {
            let reader = csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter)
                .from_reader(&bytes[..]);
            tables.push((delimiter, reader.into_byte_records().collect::<Result<Vec<_>, _>>()?));
        }
        // The header is the first full row, since a title may stand above it.
        let filled = |row: &ByteRecord| row.iter().filter(|cell| !cell.is_empty()).count();
        let header_of = |rows: &[ByteRecord]| rows.iter().position(|row| filled(row) >= 3).unwrap_or(0);
        let (delimiter, rows) =
            tables.into_iter().max_by_key(|(_, rows)| rows.iter().take(10).map(filled).max()).unwrap_or_default();
        let header = header_of(&rows);
        let titles: Vec<String> =
            rows.get(header).map(|row| (0..row.len()).map(|at| cell(row, at)).collect()).unwrap_or_default();
        let is_participant =
            |row: &ByteRecord| cell(row, 0).contains(char::is_alphabetic) && id_in(&cell(row, 0)).is_some();
        let moodle = || (rows.len() <= header + 1 || rows[header + 1..].iter().any(is_participant)).then_some(0);
        let id_column = titles
            .iter()
            .position(|title| title.eq_ignore_ascii_case("id"))
            .or_else(|| titles.iter().position(|title| title.eq_ignore_ascii_case("identifier")))
            .or_else(moodle);
        if titles.iter().all(String::is_empty) {
            return Err(GradebookError::Empty);
        }
        let column = find_column(&titles, column)?;
        let title = titles[column].to_lowercase();
        if Some(column) == id_column || ACCOUNT_COLUMNS.iter().chain(&NAME_COLUMNS).any(|other| *other == title) {
            return Err(GradebookError::NotForGrades(titles[column].clone()));
        }
        Ok(Gradebook {
            has_bom: bytes.len() != length,
            delimiter,
            rows,
            header,
            column,
            id_column: id_column.ok_or(GradebookError::NoIds)?,
        })
    }

    pub fn fill(&self, class: &Class) -> Result<Filled, GradebookError> {
        let index = self.index();
        let mut claims = HashMap::<usize, Vec<_>>::new();
        let (mut unmatched, mut ungraded, mut grades) = (Vec::new(), Vec::new(), HashMap::new());
        for row in class.rows() {
            match keys_of(row.student).iter().find_map(|key| index.get(key)).map(Vec::as_slice) {
                Some([only]) => claims.entry(*only).or_default().push(row),
                _ => unmatched.push(row.student.name.clone()),
            }
        }
        for (at, rows) in &claims {
            match (&rows[..], rows[0].total()) {
                ([_], Some(total)) => drop(grades.insert(*at, total.to_string())),
                ([only], None) => ungraded.push(only.student.name.clone()),
                (several, _) => unmatched.extend(several.iter().map(|row| row.student.name.clone())),
            }
        }
        let absent =
            self.student_rows().filter(|(at, _)| !claims.contains_key(at)).map(|(_, row)| self.name_in(row)).collect();
        let mut remarks = Vec::new();
        for (mut names, what) in [
            (unmatched, "No single row of the gradebook matches"),
            (absent, "Left as they were, with no submission"),
            (ungraded, "Left as they were, being ungraded"),
        ] {
            names.sort();
            remarks.extend((!names.is_empty()).then(|| format!("{what}: {}", names.join("; "))));
        }
        remarks.extend(
            self.maximum()
                .filter(|most| *most != class.max_score().as_float())
                .map(|most| format!("The column is out of {most}, but these grades are out of {}.", class.max_score())),
        );
        Ok(Filled { csv: self.written_with(&grades)?, count: grades.len(), remarks })
    }

    fn student_rows(&self) -> impl Iterator<Item = (usize, &ByteRecord)> {
        self.rows
            .iter()
            .enumerate()
            .skip(self.header + 1)
            .filter(|(_, row)| id_in(&cell(row, self.id_column)).is_some())
    }

    /// In a Moodle worksheet of any language, the name follows the id.
    fn name_in(&self, row: &ByteRecord) -> String {
        let parts: Vec<String> = self.columns_titled(&NAME_COLUMNS).into_iter().map(|at| cell(row, at)).collect();
        if parts.is_empty() { cell(row, self.id_column + 1) } else { parts.join(" ") }
    }

    fn columns_titled(&self, titles: &[&str]) -> Vec<usize> {
        let header = &self.rows[self.header];
        (0..header.len()).filter(|at| titles.contains(&cell(header, *at).to_lowercase().as_str())).collect()
    }

    fn index(&self) -> HashMap<Key, Vec<usize>> {
        let (mut index, account_columns) = (HashMap::<Key, Vec<usize>>::new(), self.columns_titled(&ACCOUNT_COLUMNS));
        for (at, row) in self.student_rows() {
            let accounts = account_columns
                .iter()
                .map(|column| cell(row, *column).to_lowercase())
                .filter(|account| !account.is_empty());
            let accounts = accounts.flat_map(|account| {
                account.split_once('@').map(|(user, _)| user.to_owned()).into_iter().chain([account.clone()])
            });
            for key in accounts
                .map(Key::Account)
                .chain(id_in(&cell(row, self.id_column)).map(Key::Id))
                .chain([name_key(&self.name_in(row))])
            {
                let rows = index.entry(key).or_default();
                rows.extend((rows.last() != Some(&at)).then_some(at));
            }
        }
        index
    }

    fn maximum(&self) -> Option<f64> {
        let canvas = self.rows.iter().find(|row| cell(row, 0) == "Points Possible").map(|row| cell(row, self.column));
        let moodle = || Some(cell(self.student_rows().next()?.1, *self.columns_titled(&["maximum grade"]).first()?));
        canvas.or_else(moodle)?.replace(',', ".").parse().ok()
    }

    fn written_with(&self, grades: &HashMap<usize, String>) -> Result<Vec<u8>, csv::Error> {
        let start = if self.has_bom { "\u{feff}".into() } else { Vec::new() };
        let mut csv = csv::WriterBuilder::new().flexible(true).delimiter(self.delimiter).from_writer(start);
        for (at, row) in self.rows.iter().enumerate() {
            let mut cells: Vec<&[u8]> = row.iter().collect();
            if let Some(grade) = grades.get(&at) {
                cells.resize(cells.len().max(self.column + 1), b"");
                cells[self.column] = grade.as_bytes();
            }
            csv.write_record(cells)?;
        }
        csv.into_inner().map_err(|error| error.into_error().into())
    }
}

/// Canvas adds the assignment's id to its title, which the instructor need not type.
fn find_column(titles: &[String], wanted: &str) -> Result<usize, GradebookError> {
    let name = wanted.trim().to_lowercase();
    let matching = |test: &dyn Fn(&str) -> bool| {
        (0..titles.len()).filter(|at| test(&titles[*at].to_lowercase())).collect::<Vec<_>>()
    };
    let mut found = matching(&|title| title == name);
    if found.is_empty() {
        found = matching(&|title| {
            title
                .rsplit_once(" (")
                .is_some_and(|(title, id)| title == name && id_in(id.trim_end_matches(')')).is_some())
        });
    }
    match found[..] {
        [only] => Ok(only),
        [] => {
            Err(GradebookError::NoColumn(wanted.to_owned(), text::suggest(wanted, titles.iter().map(String::as_str))))
        }
        _ => Err(GradebookError::SeveralColumns(wanted.to_owned(), text::listed(found.iter().map(|at| &titles[*at])))),
    }
}

/// The surest first. A student with an id is never matched by name, as a namesake could get their grade.
fn keys_of(student: &Student) -> Vec<Key> {
    let account = |text: &String| Key::Account(text.to_lowercase());
    match (&student.email, &student.id) {
        // Gradescope's id is the school's own, not the LMS's.
        (Some(email), id) => [email].into_iter().chain(id).map(account).collect(),
        (None, Some(id)) => vec![Key::Id(id.clone())],
        (None, None) => vec![account(&student.name), Key::Id(student.name.clone()), name_key(&student.name)],
    }
}
