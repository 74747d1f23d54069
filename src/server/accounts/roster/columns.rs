//! Finds a roster's titles, and which column holds what.

use super::error::RosterError;
use super::titles;
use crate::report::gradebook::cells::is_one_of;
use crate::report::gradebook::table::{ROWS_TO_LOOK_AT, Table};
use crate::server::person::is_email;

#[derive(Default)]
pub struct Columns {
    /// Empty for a bare list of addresses.
    pub titles: Vec<String>,
    /// The one after the titles.
    pub first_row: usize,
    pub login: Option<usize>,
    pub email: Option<usize>,
    pub school_id: Option<usize>,
    pub canvas_id: Option<usize>,
    /// The parts of a name, in the order in which they are said.
    pub name: Vec<usize>,
}

impl Columns {
    pub fn find(table: &Table) -> Result<Columns, RosterError> {
        let filled = |row: usize| table.row(row).iter().filter(|cell| !cell.is_empty()).count();
        let top: Vec<usize> = (0..table.height()).filter(|row| filled(*row) > 0).take(ROWS_TO_LOOK_AT).collect();
        let first = *top.first().ok_or(RosterError::Empty)?;
        let has_email = |row: usize| table.row(row).iter().any(|cell| is_email(cell));
        if filled(first) == 1 && top.iter().all(|row| filled(*row) == 1) && has_email(first) {
            return Ok(Columns { email: emails_from(table, first), first_row: first, ..Columns::default() });
        }
        // Lines about the course may stand above the titles, and they name fewer of the columns that we know.
        let candidates = top.iter().rev().filter(|row| !has_email(**row)).map(|row| Columns::titled_by(table, *row));
        let mut columns = candidates.max_by_key(Columns::known).unwrap_or_default();
        if columns.known() == 0 {
            // In a language that we do not know, the titles are just above the first address.
            let header = top.iter().take_while(|row| !has_email(**row)).last().ok_or(RosterError::NoLogins)?;
            columns = Columns::titled_by(table, *header);
        }
        if columns.email.is_none() {
            columns.email = emails_from(table, columns.first_row);
        }
        if columns.for_logins().is_none() { Err(RosterError::NoLogins) } else { Ok(columns) }
    }

    pub fn for_logins(&self) -> Option<usize> {
        self.login.or(self.email).or(self.school_id)
    }

    fn titled_by(table: &Table, header: usize) -> Columns {
        let titles = table.row(header);
        let find = |words: &[&str]| words.iter().find_map(|word| titles.iter().position(|its| is_one_of(its, &[word])));
        let given_name = find(titles::GIVEN_NAME);
        let name = match given_name.zip(find(titles::FAMILY_NAME)) {
            Some((given, family)) => vec![given, family],
            None => find(titles::FULL_NAME).or(given_name).into_iter().collect(),
        };
        let is_canvas = find(&["SIS User ID", "SIS Login ID"]).is_some()
            || (find(&["Student"]).is_some() && find(&["Section"]).is_some());
        let id = find(&["ID"]);
        Columns {
            first_row: header + 1,
            login: find(titles::LOGIN),
            email: find(titles::EMAIL),
            school_id: find(titles::SCHOOL_ID).or(id.filter(|_| !is_canvas)),
            canvas_id: id.filter(|_| is_canvas),
            name,
            titles,
        }
    }

    fn known(&self) -> usize {
        [self.login, self.email, self.school_id, self.canvas_id].iter().flatten().count() + self.name.len()
    }
}

/// The first column that is mostly addresses, from `first_row` down.
fn emails_from(table: &Table, first_row: usize) -> Option<usize> {
    let rows = (first_row..table.height()).map(|row| table.row(row));
    let sample: Vec<Vec<String>> = rows.filter(|row| !row.concat().is_empty()).take(ROWS_TO_LOOK_AT).collect();
    let width = sample.iter().map(Vec::len).max()?;
    (0..width).find(|column| {
        let cells = || sample.iter().filter_map(|row| row.get(*column)).filter(|cell| !cell.is_empty());
        cells().filter(|cell| is_email(cell)).count() * 2 > cells().count()
    })
}
