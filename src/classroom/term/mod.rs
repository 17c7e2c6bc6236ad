//! What a teacher adds to the checks' results: who is in the class, who was late, and marks by hand.
//!
//! None of it is journalled. It is worked out afresh from the teacher's own files, so it survives a
//! regrade, and applying it twice changes nothing.

mod marks;
mod matching;
mod roster;
mod spreadsheet;
mod time;

pub use marks::MARKS_FILE;
pub use roster::{Layout, Roster, simplified};
pub use spreadsheet::read_spreadsheet;
pub use time::{parse_deadline, parse_site_time};

use super::Gradebook;
use super::class::by_name;
use super::results::{CheckResult, Heading, Marking, Outcome, Person, Sheet, TimeSource, rounded};
use crate::contest::clock::DAY;
use crate::error::{Error, Result};
use crate::text::count;
use marks::{Marks, StudentMarks};
use std::path::Path;

const ABSENT: &str = "nothing was handed in";

pub struct Term {
    pub roster: Option<Roster>,
    marks: Option<Marks>,
    /// From the command line. It takes the place of the one in the marks.
    deadline: Option<i64>,
}

impl Term {
    pub fn read(
        roster: Option<&Path>,
        marks: Option<&Path>,
        deadline: Option<i64>,
    ) -> Result<Self> {
        let roster = roster.map(Roster::read).transpose()?;
        Ok(Self { roster, marks: marks.map(Marks::read).transpose()?, deadline })
    }

    /// The flags that it was given by.
    pub fn flags(&self) -> Vec<String> {
        let given = [
            ("--roster", self.roster.is_some()),
            ("--marks", self.marks.is_some()),
            ("--deadline", self.deadline.is_some()),
        ];
        given.into_iter().filter(|(_, is_given)| *is_given).map(|(flag, _)| flag.into()).collect()
    }

    /// An error if `book` holds marks that applying this would lose.
    pub fn require_flags_of(&self, book: &Gradebook) -> Result<()> {
        match book.term_flags.iter().find(|flag| !self.flags().contains(flag)) {
            Some(flag) => {
                Err(Error::new(format!("the gradebook was made with {flag}; give that again")))
            }
            None => Ok(()),
        }
    }

    /// Finds a mistake in the marks before the grading, not after it.
    pub fn validate(&self, headings: &[Heading]) -> Result<()> {
        self.marks.as_ref().map_or(Ok(()), |marks| marks.validate(headings))
    }

    /// Returns warnings. Unless `book` `is_whole_class`, nobody is taken to be absent.
    pub fn apply(&self, book: &mut Gradebook, is_whole_class: bool) -> Vec<String> {
        if self.flags().is_empty() {
            return Vec::new();
        }
        book.term_flags = self.flags();
        book.students.retain(|sheet| !sheet.is_absent());
        for sheet in &mut book.students {
            sheet.marking = Some(Marking::default());
        }
        let mut warnings = Vec::new();
        if let Some(roster) = &self.roster {
            warnings.extend(roster.warning.clone());
            warnings.extend(enrol(roster, book, is_whole_class));
        }
        let no_marks = StudentMarks::default();
        let mut own_marks = vec![&no_marks; book.students.len()];
        for (name, marks) in self.marks.iter().flat_map(|marks| &marks.students) {
            match matching::students_called(name, &book.students)[..] {
                [index] => own_marks[index] = marks,
                [] if !is_whole_class => {}
                [] => warnings
                    .push(format!("the marks for {name:?} fit no student, and are not used")),
                _ => warnings
                    .push(format!("the marks for {name:?} fit several students, and are not used")),
            }
        }
        let mut guessed = Vec::new();
        for (sheet, own) in book.students.iter_mut().zip(own_marks) {
            let (days_late, source) = self.days_late(sheet, own);
            if days_late > 0 {
                guessed.extend(source.map(|source| (source, sheet.student.clone())));
            }
            self.mark(sheet, &book.checks, own, days_late);
        }
        let notes = [
            (TimeSource::Files, "late by the times of their files, which copying may have changed"),
            (
                TimeSource::LateMark,
                "marked late by Canvas, which gives no time, so one day is counted",
            ),
        ];
        for (source, note) in notes {
            let students =
                guessed.iter().filter(|(own, _)| *own == source).map(|(_, name)| name.as_str());
            let students: Vec<&str> = students.collect();
            if !students.is_empty() {
                warnings.push(format!(
                    "{note}: {}; `submitted` in the marks corrects that",
                    students.join(", ")
                ));
            }
        }
        warnings
    }

    /// The days that have begun since the student's deadline, and what the time is known from, unless
    /// it was stated.
    fn days_late(&self, sheet: &Sheet, own: &StudentMarks) -> (u32, Option<TimeSource>) {
        let usual = self.deadline.or(self.marks.as_ref().and_then(|marks| marks.deadline));
        let Some(deadline) = own.extension.or(usual).filter(|_| !sheet.is_absent()) else {
            return (0, None);
        };
        let grace = self.marks.as_ref().map_or(0, |marks| marks.grace);
        let days_until =
            |time: i64| if time <= deadline + grace { 0 } else { whole_days_late(time, deadline) };
        let person = sheet.marking.as_ref().and_then(|marking| marking.person.as_ref());
        let on_roster = self
            .roster
            .as_ref()
            .zip(person)
            .and_then(|(roster, person)| roster.students[person.row].submitted);
        let hand_in = &sheet.hand_in;
        match (own.submitted.or(on_roster), hand_in.time) {
            (Some(stated), _) => (days_until(stated), None),
            // With an extension, Canvas's mark may be about the deadline that no longer holds.
            _ if hand_in.time_source == Some(TimeSource::LateMark) => {
                (u32::from(own.extension.is_none()), hand_in.time_source)
            }
            (_, Some(time)) => (days_until(time), hand_in.time_source),
            _ => (0, None),
        }
    }

    fn mark(&self, sheet: &mut Sheet, headings: &[Heading], own: &StudentMarks, days_late: u32) {
        let mut marking = sheet.marking.take().unwrap_or_default();
        marking.points = own.points_by_id(headings);
        let results = || headings.iter().zip(&sheet.checks);
        let is_settled = |heading: &Heading, result: &CheckResult| {
            marking.points.contains_key(&heading.id)
                || matches!(result.status, Outcome::Passed | Outcome::Failed)
        };
        // What a check that could not be run kept from running is unknown too.
        let is_known = sheet.tally(Outcome::Error) == 0
            || results().all(|(heading, result)| is_settled(heading, result));
        let earned =
            results().fold(0.0, |sum, (heading, result)| sum + marking.points_for(heading, result));
        let rate = self.marks.as_ref().map_or(0.0, |marks| marks.late_penalty);
        let share = (rate * f64::from(days_late) / 100.0).min(1.0);
        marking.days_late = days_late;
        marking.comment = own.comment.clone();
        marking.is_score_by_hand = own.score.is_some();
        if own.score.is_none() {
            marking.late_penalty = rounded(earned * share);
            marking.adjustment = own.adjustment;
        }
        let worked_out = rounded((earned - marking.late_penalty + own.adjustment).max(0.0));
        sheet.score = own.score.or(is_known.then_some(worked_out));
        sheet.marking = Some(marking);
    }
}

/// Gives each sheet its person on the roster, and each absent person a sheet. Returns warnings.
fn enrol(roster: &Roster, book: &mut Gradebook, is_whole_class: bool) -> Vec<String> {
    let person_of = |row: usize| {
        let listed = &roster.students[row];
        Some(Person { id: listed.id.clone(), name: listed.name.clone(), row })
    };
    let candidates = matching::rows_of(roster, &book.students);
    let mut claims = vec![0; roster.students.len()];
    for &row in candidates.iter().flatten() {
        claims[row] += 1;
    }
    let mut unmatched = Vec::new();
    let mut ambiguous = Vec::new();
    for (sheet, rows) in book.students.iter_mut().zip(&candidates) {
        match rows[..] {
            [] => unmatched.push(sheet.submission.clone()),
            [row] if claims[row] == 1 => {
                sheet.marking.get_or_insert_default().person = person_of(row)
            }
            _ => ambiguous.push(sheet.submission.clone()),
        }
    }
    for row in (0..claims.len()).filter(|&row| claims[row] == 0 && is_whole_class) {
        let listed = &roster.students[row];
        let mut name = listed.name.clone();
        if book.students.iter().any(|sheet| sheet.student == name) {
            name += &format!(" ({})", listed.id);
        }
        let results = vec![CheckResult::unrun(Outcome::Skipped, ABSENT.into()); book.checks.len()];
        let mut sheet = Sheet::new(&name, "", &book.checks, results);
        sheet.marking = Some(Marking { person: person_of(row), ..Marking::default() });
        book.students.push(sheet);
    }
    book.students.sort_by(|a, b| by_name(&a.student, &b.student));

    let findings =
        [("nobody on the roster", unmatched), ("the roster in more than one way", ambiguous)];
    let warning = |(whom, names): (&str, Vec<String>)| {
        let verb = if names.len() == 1 { "fits" } else { "fit" };
        format!("{} {verb} {whom}: {}", count(names.len(), "submission"), names.join(", "))
    };
    findings.into_iter().filter(|(_, names)| !names.is_empty()).map(warning).collect()
}

/// A day that has begun counts in full. `deadline` is the last moment that is in time.
pub fn whole_days_late(time: i64, deadline: i64) -> u32 {
    if time <= deadline {
        return 0;
    }
    u32::try_from((time - deadline - 1) / DAY + 1).unwrap_or(u32::MAX)
}
