//! `grades.csv`: a row for each student, safe to open in a spreadsheet.

use std::io;

use crate::outcome::Class;
use crate::points::Points;
use crate::text;

pub fn for_spreadsheets() -> csv::Writer<Vec<u8>> {
    // Without this mark, Excel takes the file to be in the system's own encoding.
    let out = Vec::from("\u{feff}");
    csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(out)
}

pub fn grades(class: &Class) -> io::Result<Vec<u8>> {
    let mut csv = for_spreadsheets();
    let mut header: Vec<String> = ["student", "id", "status", "total", "max", "late"].map(String::from).into();
    for problem in &class.problems {
        header.push(as_text(&problem.id));
        header.extend(problem.rules.iter().map(|rule| as_text(&format!("{}: {}", problem.id, rule.name))));
    }
    if class.students.iter().any(|student| student.dropped) {
        header.push("dropped".to_owned());
    }
    csv.write_record(&header)?;
    // An empty cell, never a zero, where there is no grade.
    let number = |points: Option<Points>| points.map(|points| points.to_string()).unwrap_or_default();
    for row in class.rows() {
        let (student, late) = (row.student, if row.student.late { "late" } else { "" });
        let mut cells = vec![
            as_text(&student.name),
            as_text(student.id.as_deref().unwrap_or_default()),
            if row.total().is_some() && row.is_unmarked() { "unmarked" } else { row.status().name() }.to_owned(),
        ];
        cells.extend([number(row.final_total()), class.max_score().to_string(), late.to_owned()]);
        for outcome in row.results {
            cells.push(number(outcome.final_score()));
            cells.extend(outcome.rules.iter().map(|rule| number(rule.score)));
        }
        if student.dropped {
            cells.push("dropped".to_owned());
        }
        cells.resize(header.len(), String::new());
        csv.write_record(&cells)?;
    }
    csv.into_inner().map_err(|error| error.into_error())
}

/// The sheet that `--marks` reads, with a row for each rule that is unmarked.
pub fn unmarked(class: &Class) -> io::Result<Vec<u8>> {
    let mut csv = for_spreadsheets();
    csv.write_record(["student", "problem", "rule", "points", "comment", "max"])?;
    for record in &class.results {
        for rule in record.unmarked() {
            let [student, problem, name] = [&record.student, &record.problem, &rule.name].map(|cell| as_text(cell));
            csv.write_record([&student, &problem, &name, "", "", &rule.max_score.to_string()])?;
        }
    }
    csv.into_inner().map_err(|error| error.into_error())
}

/// Keeps a spreadsheet from reading a formula, even one that splits cells at `;`.
pub fn as_text(cell: &str) -> String {
    let guarded = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    text::inert(cell).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
