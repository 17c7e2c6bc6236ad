//! Gradebooks as CSV: the judge's own table, or the file that a course site imports.

use crate::classroom::term::{Layout, Roster, simplified};
use crate::classroom::{Gradebook, Marking, Outcome, Sheet};
use crate::error::{Error, Result};
use crate::text::readable;
use std::io::{self, Write};

/// Without it, Excel reads a CSV file in the system's old encoding.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
/// The columns by which Canvas knows a student. It asks for them, and needs no others.
const CANVAS_COLUMNS: [&str; 7] =
    ["student", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section"];
const MOODLE_COLUMNS: [&str; 6] =
    ["firstname", "lastname", "surname", "idnumber", "username", "emailaddress"];

/// A check's column holds the points earned.
pub fn gradebook_csv(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let has_term = !book.term_flags.is_empty();
    let mut headings =
        ["student", "score", "max_score", "reason", "submission"].map(String::from).to_vec();
    headings.extend(book.checks.iter().map(|check| check.name.clone()));
    if has_term {
        headings.extend(
            ["id", "name", "days_late", "late_penalty", "adjustment", "comment"].map(String::from),
        );
    }
    let no_marking = Marking::default();
    let row = |sheet: &Sheet| {
        let marking = sheet.marking.as_ref().unwrap_or(&no_marking);
        let mut cells = vec![
            sheet.student.clone(),
            sheet.score.map(|score| score.to_string()).unwrap_or_default(),
            book.max_score().to_string(),
            sheet.reason.clone().unwrap_or_default(),
            sheet.submission.clone(),
        ];
        cells.extend(book.checks.iter().zip(&sheet.checks).map(
            |(heading, check)| match check.status {
                _ if marking.points.contains_key(&heading.id) => {
                    marking.points_for(heading, check).to_string()
                }
                Outcome::Error => String::new(),
                // Its prerequisite may be the check that could not be run.
                Outcome::Skipped if sheet.score.is_none() => String::new(),
                _ => marking.points_for(heading, check).to_string(),
            },
        ));
        if has_term {
            let person = marking.person.clone().unwrap_or_default();
            cells.extend([person.id, person.name, marking.days_late.to_string()]);
            cells.extend(
                [marking.late_penalty, marking.adjustment].map(|points| points.to_string()),
            );
            cells.push(marking.comment.clone().unwrap_or_default());
        }
        cells
    };
    write_rows([headings].into_iter().chain(book.students.iter().map(row)), out)
}

/// A roster's rows, with the scores in the column that its site reads them from.
pub struct SiteImport<'a> {
    roster: &'a Roster,
    /// Those of the roster's that are kept.
    columns: Vec<usize>,
    /// The roster's column for the scores; otherwise one is added, under `new_heading`.
    score_column: Option<usize>,
    new_heading: String,
}

impl<'a> SiteImport<'a> {
    /// `None` unless the roster is a course site's. `column` names the assignment there.
    pub fn new(roster: &'a Roster, problem: &str, column: Option<&str>) -> Result<Option<Self>> {
        let kept: &[&str] = match roster.layout {
            Layout::Plain => return Ok(None),
            Layout::MoodleWorksheet => &[],
            Layout::MoodleGrades => &MOODLE_COLUMNS,
            Layout::Canvas => &CANVAS_COLUMNS,
        };
        let new_heading = column.unwrap_or(problem).to_owned();
        if roster.layout == Layout::MoodleWorksheet {
            let columns = (0..roster.headings.len()).collect();
            return Ok(Some(Self {
                roster,
                columns,
                score_column: roster.column("grade"),
                new_heading,
            }));
        }
        // Other assignments' marks are left out, since importing them could undo later changes.
        let mut columns: Vec<usize> =
            kept.iter().filter_map(|heading| roster.column(heading)).collect();
        columns.sort_unstable();
        let is_wanted = |&index: &usize| {
            let heading = &roster.headings[index];
            // Canvas writes "Lab 1 (4711)", and Moodle "Assignment: Lab 1 (Real)".
            let name = heading.rsplit_once(" (").map_or(heading.as_str(), |(name, _)| name);
            let forms =
                [heading.as_str(), name, name.split_once(": ").map_or(name, |(_, name)| name)];
            !columns.contains(&index)
                && forms.iter().any(|form| simplified(form) == simplified(&new_heading))
        };
        let fitting: Vec<usize> = (0..roster.headings.len()).filter(is_wanted).collect();
        if fitting.len() > 1 {
            let headings: Vec<&str> =
                fitting.iter().map(|&index| roster.headings[index].as_str()).collect();
            return Err(Error::new(format!(
                "name one of these with --column: {}",
                headings.join(", ")
            )));
        }
        columns.extend(&fitting);
        Ok(Some(Self { roster, columns, score_column: fitting.first().copied(), new_heading }))
    }

    /// Set if importing the file would make a new assignment on the site.
    pub fn warning(&self) -> Option<String> {
        let advice = "to fill an assignment that exists, name it with --column";
        self.score_column
            .is_none()
            .then(|| format!("the scores go in a new column, {:?}; {advice}", self.new_heading))
    }

    pub fn write(&self, book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
        let roster = self.roster;
        let select = |cells: &[String], added: String| {
            let mut row: Vec<String> =
                self.columns.iter().map(|&column| cells[column].clone()).collect();
            if self.score_column.is_none() {
                row.push(added);
            }
            row
        };
        let mut rows = vec![select(&roster.headings, self.new_heading.clone())];
        let mut site_maximum = None;
        for cells in &roster.other_rows {
            let is_maximum = simplified(&cells[0]) == "pointspossible";
            if is_maximum {
                site_maximum = self.score_column.and_then(|column| number(&cells[column]));
            }
            rows.push(select(
                cells,
                if is_maximum { book.max_score().to_string() } else { String::new() },
            ));
        }
        let mut sheets = vec![None; roster.students.len()];
        for sheet in &book.students {
            if let Some((marking, person)) =
                sheet.marking.as_ref().and_then(|own| Some((own, own.person.as_ref()?)))
            {
                sheets[person.row] = sheet.score.map(|score| (score, marking));
            }
        }
        // A student with no score keeps whatever the site has.
        for (listed, graded) in roster.students.iter().zip(sheets) {
            let mut cells = listed.cells.clone();
            let mut added = String::new();
            if let Some((score, marking)) = graded {
                let own_maximum =
                    roster.column("maximumgrade").and_then(|column| number(&cells[column]));
                let score = scaled(score, book.max_score(), own_maximum.or(site_maximum));
                *self.score_column.map_or(&mut added, |column| &mut cells[column]) = score;
                if let (Some(column), Some(comment)) =
                    (roster.column("feedbackcomments"), &marking.comment)
                {
                    // Moodle reads it as HTML.
                    cells[column] = comment
                        .trim()
                        .replace('&', "&amp;")
                        .replace('<', "&lt;")
                        .replace('\n', "<br>");
                }
            }
            rows.push(select(&cells, added));
        }
        write_rows(rows.into_iter(), out)
    }
}

fn number(cell: &str) -> Option<f64> {
    cell.trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
}

fn scaled(score: f64, maximum: f64, site_maximum: Option<f64>) -> String {
    let factor = site_maximum.filter(|_| maximum > 0.0).map_or(1.0, |site| site / maximum);
    ((score * factor * 100.0).round() / 100.0).to_string()
}

/// As spreadsheets read it best, with every cell kept as text.
pub fn write_rows(rows: impl Iterator<Item = Vec<String>>, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    for row in rows {
        writer.write_record(row.iter().map(|cell| as_text(cell)))?;
    }
    writer.flush()
}

/// An apostrophe keeps a spreadsheet from taking text for a formula. Where the list separator is
/// a semicolon, a cell also begins after each of those.
fn as_text(text: &str) -> String {
    // Moodle writes a lone dash for nothing.
    let is_negative_number = text
        .strip_prefix('-')
        .is_some_and(|rest| rest.chars().all(|next| next.is_ascii_digit() || next == '.'));
    let guard = |piece: &str| {
        let is_formula = piece
            .trim_start_matches(|first: char| first.is_whitespace() || first == '"')
            .starts_with(['=', '+', '-', '@']);
        if is_formula && !is_negative_number { format!("'{piece}") } else { piece.to_owned() }
    };
    readable(text).split_inclusive(';').map(guard).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text() {
        let texts = ["=1+1", " @a", "\t=1", "a;-1", "Student-É 1", "-1.5", "-1+A1"];
        assert_eq!(
            texts.map(as_text),
            ["'=1+1", "' @a", "\\t=1", "a;'-1", "Student-É 1", "-1.5", "'-1+A1"]
        );
    }
}
