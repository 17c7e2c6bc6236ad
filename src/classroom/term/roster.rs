//! The list of a class: a course site's own export, or a spreadsheet's.

use super::{parse_site_time, read_spreadsheet};
use crate::classroom::class::Site;
use crate::error::{Error, Result};
use std::path::Path;

/// The headings that a column may have, in lower case and without blanks or punctuation.
const ID_HEADINGS: [&str; 12] = [
    "identifier",
    "id",
    "studentid",
    "idnumber",
    "studentnumber",
    "sisuserid",
    "sisloginid",
    "username",
    "login",
    "sid",
    "emailaddress",
    "email",
];
const NAME_HEADINGS: [&str; 4] = ["name", "fullname", "student", "studentname"];
const FIRST_NAME_HEADINGS: [&str; 2] = ["firstname", "givenname"];
const LAST_NAME_HEADINGS: [&str; 3] = ["lastname", "surname", "familyname"];
/// Canvas adds this student to every course, for teachers to try things as.
const CANVAS_TEST_STUDENT: &str = "Student, Test";

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// An assignment's "grading worksheet".
    MoodleWorksheet,
    /// An export of a course's grades.
    MoodleGrades,
    Canvas,
    Plain,
}

impl Layout {
    /// The site whose downloads have the same numbers for students as this has.
    pub(super) fn site(self) -> Option<Site> {
        match self {
            Self::MoodleWorksheet => Some(Site::Moodle),
            Self::Canvas => Some(Site::Canvas),
            Self::MoodleGrades | Self::Plain => None,
        }
    }
}

pub struct Roster {
    pub layout: Layout,
    pub headings: Vec<String>,
    /// The rows that are no student's, such as Canvas's "Points Possible".
    pub other_rows: Vec<Vec<String>>,
    pub students: Vec<ListedStudent>,
    pub(super) warning: Option<String>,
}

pub struct ListedStudent {
    pub id: String,
    pub name: String,
    /// The whole row, with a cell for each heading.
    pub cells: Vec<String>,
    pub(super) site_id: Option<String>,
    /// Every id, user name and address in the row.
    pub(super) aliases: Vec<String>,
    pub(super) submitted: Option<i64>,
}

impl Roster {
    pub fn read(file: &Path) -> Result<Self> {
        let (rows, warning) = read_spreadsheet(file, is_heading)?;
        let mut rows = rows.into_iter();
        // A title may come first.
        let headings = rows.find(|cells| cells.iter().any(|cell| is_heading(cell)));
        let headings = headings.ok_or_else(|| Error::at(file, "has no column `id` or `name`"))?;
        let mut roster = Self {
            layout: Layout::Plain,
            headings,
            other_rows: Vec::new(),
            students: Vec::new(),
            warning,
        };
        let has = |heading| roster.column(heading).is_some();
        roster.layout = if has("identifier") && has("grade") {
            Layout::MoodleWorksheet
        } else if has("student") && has("id") && (has("sisloginid") || has("section")) {
            Layout::Canvas
        } else if has("firstname") && has("idnumber") && has("emailaddress") {
            Layout::MoodleGrades
        } else {
            Layout::Plain
        };
        for mut cells in rows {
            cells.resize(roster.headings.len(), String::new());
            roster.add(cells);
        }
        if roster.students.is_empty() {
            return Err(Error::at(file, "lists no students"));
        }
        Ok(roster)
    }

    /// `heading` is in lower case, with only its letters and digits.
    pub fn column(&self, heading: &str) -> Option<usize> {
        self.headings.iter().position(|written| simplified(written) == heading)
    }

    fn add(&mut self, cells: Vec<String>) {
        let cell = |heading: &&str| {
            Some(cells[self.column(heading)?].trim()).filter(|text| !text.is_empty())
        };
        let first_of = |headings: &[&str]| headings.iter().find_map(cell);
        let mut aliases: Vec<String> =
            ID_HEADINGS.iter().filter_map(cell).map(String::from).collect();
        let parts = [first_of(&FIRST_NAME_HEADINGS), first_of(&LAST_NAME_HEADINGS)];
        let joined = || parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let name = first_of(&NAME_HEADINGS).map_or_else(joined, String::from);
        let is_canvas = self.layout == Layout::Canvas;
        if is_canvas && name == CANVAS_TEST_STUDENT {
            return;
        }
        if aliases.is_empty() && (is_canvas || name.is_empty()) {
            self.other_rows.push(cells);
            return;
        }
        let id = aliases.first().cloned().unwrap_or_default();
        // Moodle writes "Participant 101".
        let site_id = self.layout.site().map(|_| id.chars().filter(char::is_ascii_digit).collect());
        let users: Vec<String> =
            aliases.iter().filter_map(|alias| Some(alias.split_once('@')?.0.into())).collect();
        aliases.extend(users);
        let submitted = cell(&"lastmodifiedsubmission").and_then(parse_site_time);
        let name = if name.is_empty() { id.clone() } else { name };
        self.students.push(ListedStudent { id, name, cells, site_id, aliases, submitted });
    }
}

fn is_heading(cell: &str) -> bool {
    [&ID_HEADINGS[..], &NAME_HEADINGS, &LAST_NAME_HEADINGS].concat().contains(&&*simplified(cell))
}

pub fn simplified(heading: &str) -> String {
    heading.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}
