//! What a Canvas export or a Moodle worksheet says: who is in each row, and what the grade's column takes.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::cells::{self, is_one_of};
use super::error::GradebookError;
use super::table::{ROWS_TO_LOOK_AT, Table};
use super::titles;
use crate::outcome::Lms;
use crate::text;

pub struct Sheet {
    pub table: Table,
    pub titles: Vec<String>,
    /// Canvas or Moodle.
    pub lms: Lms,
    /// The one to fill.
    pub column: usize,
    /// Moodle's, for comments.
    pub feedback_column: Option<usize>,
    pub people: Vec<Person>,
    /// Whether a column is titled as one of groups is.
    pub has_group_column: bool,
    pub maximum: Option<Decimal>,
    pub has_decimal_commas: bool,
}

/// One student's row.
pub struct Person {
    pub row: usize,
    /// Canvas's user id, or Moodle's participant number.
    pub id: String,
    /// That cell as it stands.
    pub identifier: String,
    /// `None` where marking is blind.
    pub name: Option<String>,
    /// Logins, emails and the school's own ids.
    pub accounts: Vec<String>,
    /// The cells that could name their group.
    pub groups: Vec<String>,
    /// What is in the column now.
    pub mark: String,
    pub is_locked: bool,
}

impl Person {
    pub fn shown(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.identifier)
    }
}

impl Sheet {
    pub fn read(bytes: Vec<u8>, column: &str) -> Result<Sheet, GradebookError> {
        let table = Table::read(bytes)?;
        let grid = Grid::find(&table, column)?;
        grid.check_column()?;
        let maximum_cell = grid.maximum_cell();
        let maximum = maximum_cell.map(|(row, column)| grid.maximum(row, column)).transpose()?;
        let has_decimal_commas = match maximum_cell.map(|(row, column)| table.cell(row, column)) {
            Some(cell) if cell.contains(['.', ',']) => cell.rfind(',') > cell.rfind('.'),
            _ => grid.values(grid.column).any(|cell| cells::has_decimal_comma(&cell)),
        };
        let (lms, column, people) = (grid.lms, grid.column, grid.people());
        let has_group_column = !grid.titled(titles::GROUP).is_empty();
        let (feedback_column, titles) = (grid.feedback_column(), grid.titles);
        Ok(Sheet { table, titles, lms, column, feedback_column, people, has_group_column, maximum, has_decimal_commas })
    }
}

/// Where things are in a table.
struct Grid<'a> {
    table: &'a Table,
    header: usize,
    titles: Vec<String>,
    lms: Lms,
    id_column: usize,
    column: usize,
    /// The students' rows, each with its id.
    students: Vec<(usize, String)>,
}

impl<'a> Grid<'a> {
    fn find(table: &'a Table, wanted: &str) -> Result<Grid<'a>, GradebookError> {
        let is_id = |title: &String| is_one_of(title, &["ID", "Identifier"]);
        let filled = |row: &usize| table.row(*row).iter().filter(|cell| !cell.is_empty()).count();
        let top = || (0..table.height()).filter(|row| filled(row) > 0).take(ROWS_TO_LOOK_AT);
        let header = top()
            .find(|row| filled(row) >= 2 && table.row(*row).iter().any(is_id))
            .or_else(|| top().find(|row| filled(row) >= 3))
            .or_else(|| top().next())
            .ok_or(GradebookError::Empty)?;
        let (titles, below) = (table.row(header), header + 1..table.height());
        let column = find_column(&titles, wanted)?;
        let has_participants = |column| below.clone().any(|row| cells::participant(&table.cell(row, column)).is_some());
        let first_column = titles.iter().position(|title| !title.is_empty());
        let id_column = titles.iter().position(is_id);
        let id_column = id_column
            .or(first_column.filter(|first| below.is_empty() || has_participants(*first)))
            .ok_or(GradebookError::NoIds)?;
        let is_moodle = has_participants(id_column) || is_one_of(&titles[id_column], &["Identifier"]);
        let id_in = |cell: &str| cells::whole_number(cell).or_else(|| Some(cells::participant(cell)?.1));
        let students = below.clone().filter_map(|row| Some((row, id_in(&table.cell(row, id_column))?))).collect();
        let lms = if is_moodle { Lms::Moodle } else { Lms::Canvas };
        Ok(Grid { table, header, titles, lms, id_column, column, students })
    }

    fn titled(&self, words: &[&str]) -> Vec<usize> {
        (0..self.titles.len()).filter(|at| is_one_of(&self.titles[*at], words)).collect()
    }

    fn values(&self, column: usize) -> impl Iterator<Item = String> {
        self.students.iter().map(move |(row, _)| self.table.cell(*row, column))
    }

    fn check_column(&self) -> Result<(), GradebookError> {
        let title = self.titles[self.column].clone();
        let is_any_of = |lists: &[&[&str]]| lists.iter().any(|words| is_one_of(&title, words));
        let is_moodles_own = is_any_of(&[titles::STATUS, titles::MAXIMUM, titles::SCALE, titles::CAN_BE_CHANGED]);
        let is_marked_so =
            self.maximum_cell().is_some_and(|(row, column)| self.table.cell(row, column) == "(read only)");
        if self.column == self.id_column || is_any_of(&[titles::ACCOUNT, titles::NAME, titles::GROUP]) {
            Err(GradebookError::TellsWho(title))
        } else if is_any_of(&[titles::READ_ONLY]) || is_marked_so || (self.lms == Lms::Moodle && is_moodles_own) {
            Err(GradebookError::ReadOnly(title))
        } else if self.lms == Lms::Moodle && self.has_a_scale() {
            Err(GradebookError::Scale(title))
        } else {
            Ok(())
        }
    }

    /// In place of the maximum, Moodle then lists the scale's words in every row.
    fn has_a_scale(&self) -> bool {
        let next: HashSet<String> = self.values(self.column + 1).collect();
        let is_a_list = |cell: &String| {
            let is_a_date = cell.contains(':');
            cell.contains('\n') || (cell.contains(',') && cell.contains(char::is_alphabetic) && !is_a_date)
        };
        !self.titled(titles::SCALE).is_empty() || (next.len() == 1 && next.iter().all(is_a_list))
    }

    /// Its row and column, if the gradebook gives one.
    fn maximum_cell(&self) -> Option<(usize, usize)> {
        let is_filled = |row, column| !self.table.cell(row, column).is_empty();
        let is_number = |row, column| cells::number(&self.table.cell(row, column)).is_some();
        if self.lms == Lms::Moodle {
            let titled = self.titled(titles::MAXIMUM).first().copied();
            let column = titled.unwrap_or(self.column + 1);
            let rows = || self.students.iter().map(|(row, _)| *row);
            // Every row repeats it. Only a title shows that what is no number was meant for one.
            let unclear = || rows().find(|row| titled.is_some() && is_filled(*row, column));
            return Some((rows().find(|row| is_number(*row, column)).or_else(unclear)?, column));
        }
        let is_labelled = |row: &usize| self.table.row(*row).iter().any(|cell| is_one_of(cell, &["Points Possible"]));
        // In another language, it is the row with a number and no id above the students.
        let mut above_students = self.header + 1..self.students.first().map_or(self.table.height(), |(row, _)| *row);
        let row = (self.header + 1..self.table.height())
            .find(is_labelled)
            .or_else(|| above_students.find(|row| !is_filled(*row, self.id_column) && is_number(*row, self.column)))?;
        is_filled(row, self.column).then_some((row, self.column))
    }

    fn maximum(&self, row: usize, column: usize) -> Result<Decimal, GradebookError> {
        let cell = self.table.cell(row, column);
        // Moodle can be set to show three decimals, and Canvas cannot.
        let is_ambiguous = self.lms == Lms::Canvas && cells::may_be_thousands(&cell);
        let maximum = cells::number(&cell).filter(|maximum| !is_ambiguous && maximum.is_sign_positive());
        maximum.ok_or_else(|| GradebookError::UnclearMaximum(self.table.line_of(row), text::clip(&cell, 40)))
    }

    fn people(&self) -> Vec<Person> {
        let (names, accounts, locks) = (self.name_columns(), self.account_columns(), self.lock_columns());
        let mut groups = self.titled(titles::GROUP);
        if groups.is_empty() && self.lms == Lms::Moodle {
            // Whatever it is called, it comes just before the grade, or before the marker's name and the grade.
            let before = self.column.saturating_sub(2).max(self.id_column + 1)..self.column;
            groups = before.filter(|column| !names.contains(column)).collect();
        }
        let person = |(row, id): &(usize, String)| {
            let cells =
                |columns: &[usize]| columns.iter().map(|column| self.table.cell(*row, *column)).collect::<Vec<_>>();
            Person {
                row: *row,
                id: id.clone(),
                identifier: self.table.cell(*row, self.id_column),
                name: Some(cells(&names).join(" ")).filter(|name| !name.trim().is_empty()),
                accounts: cells(&accounts).into_iter().filter(|account| !account.is_empty()).collect(),
                groups: cells(&groups),
                mark: self.table.cell(*row, self.column),
                is_locked: cells(&locks).iter().any(|cell| is_one_of(cell, titles::NO)),
            }
        };
        self.students.iter().map(person).collect()
    }

    fn name_columns(&self) -> Vec<usize> {
        let titled = self.titled(titles::NAME);
        if !titled.is_empty() {
            return titled;
        }
        if self.lms == Lms::Canvas {
            return (0..self.id_column).collect();
        }
        // The name follows the id. Where marking is blind the status does, and few of those differ.
        let next = self.id_column + 1;
        let is_another = |title: &String| {
            [titles::STATUS, titles::GROUP, titles::ACCOUNT].iter().any(|words| is_one_of(title, words))
        };
        let are_alike = self.values(next).collect::<HashSet<_>>().len() * 2 <= self.students.len();
        if next == self.column || are_alike || self.titles.get(next).is_none_or(is_another) {
            Vec::new()
        } else {
            vec![next]
        }
    }

    fn account_columns(&self) -> Vec<usize> {
        let is_account = |column: &usize| {
            let title = &self.titles[*column];
            let has_emails = || self.values(*column).any(|cell| cell.contains('@') && !cell.contains(' '));
            is_one_of(title, titles::ACCOUNT)
                || cells::folded(title).contains("github")
                || (*column < self.column && has_emails())
        };
        // A Canvas assignment's title ends in its id, and may well speak of GitHub.
        let is_for_grades =
            |column: &usize| *column == self.column || without_canvas_id(&self.titles[*column]).is_some();
        (0..self.titles.len()).filter(|column| !is_for_grades(column) && is_account(column)).collect()
    }

    /// In any language it is the last, after the times at which the work and then the grade last changed.
    fn feedback_column(&self) -> Option<usize> {
        if self.lms != Lms::Moodle {
            return None;
        }
        let titled = self.titled(titles::FEEDBACK).into_iter().find(|column| *column != self.column);
        let is_in_english = !self.titled(titles::GRADE_MODIFIED).is_empty();
        if titled.is_some() || is_in_english {
            return titled;
        }
        let has_times = |column: &usize| self.values(*column).all(|cell| cells::is_moodles_time(&cell));
        let times: Vec<usize> = (self.column + 1..self.titles.len()).filter(has_times).collect();
        let last = self.titles.iter().rposition(|title| !title.is_empty())?;
        matches!(times[..], [_, graded] if graded + 1 == last).then_some(last)
    }

    /// After Moodle's grade come its maximum, perhaps the marking's state, and whether it can be changed.
    fn lock_columns(&self) -> Vec<usize> {
        let titled = self.titled(titles::CAN_BE_CHANGED);
        if titled.is_empty() && self.lms == Lms::Moodle { vec![self.column + 2, self.column + 3] } else { titled }
    }
}

/// Canvas adds the assignment's id to its title, which the instructor need not type.
fn without_canvas_id(title: &str) -> Option<String> {
    let title = cells::plain(title);
    let (title, id) = title.strip_suffix(')')?.rsplit_once('(')?;
    cells::whole_number(id).map(|_| title.to_owned())
}

fn find_column(titles: &[String], wanted: &str) -> Result<usize, GradebookError> {
    let plain = |title: &str| cells::plain(title).split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let is_wanted = |title: &str| plain(title) == plain(wanted);
    let mut found: Vec<usize> = (0..titles.len()).filter(|at| is_wanted(&titles[*at])).collect();
    if found.is_empty() {
        found = (0..titles.len())
            .filter(|at| without_canvas_id(&titles[*at]).is_some_and(|title| is_wanted(&title)))
            .collect();
    }
    match found[..] {
        [only] => Ok(only),
        [] => {
            Err(GradebookError::NoColumn(wanted.to_owned(), text::suggest(wanted, titles.iter().map(String::as_str))))
        }
        _ => Err(GradebookError::SeveralColumns(wanted.to_owned(), text::listed(found.iter().map(|at| &titles[*at])))),
    }
}
