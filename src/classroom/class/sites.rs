//! How course sites name the files in a download of a class's work.

use crate::text::read_text;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::Path;

const MOODLE: &str = r"^(?<name>.+)_(?<id>\d+)_assignsubmission_[a-z]+(_(?<file>.*))?$";
const CANVAS: &str =
    r"^(?<name>[^_]+)_(?<late>LATE_|late_)?(?<id>\d{3,})_(?<upload>\d{4,})_(?<file>.+)$";
const CANVAS_ANONYMOUS: &str =
    r"^(?<late>LATE_)?(?<name>anon_(?<id>[0-9A-Za-z]{5}))_(?<upload>\d{4,})_(?<file>.+)$";
/// The assignment's name and the user's may both hold underscores.
const BLACKBOARD: &str =
    r"^(?<name>.+_[^_]+)_attempt_(?<attempt>\d{4}(-\d\d){5})(_(?<file>.+)|\.txt)$";
/// What a teacher's own names, such as `lab_2025_1001_a.c`, have where Canvas has a student's.
const TASK_NAME: &str =
    r"(?i)^(lab|hw|homework|assignment|ex|exercise|task|project|ps|pset|week)\d*$";
const RECEIPT_NAME_LINE: &str = r"(?m)^Name: .*\((?<user>[^()]+)\)\s*$";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Site {
    Moodle,
    Canvas,
    Blackboard,
}

/// One entry of a download.
#[derive(Debug, Clone)]
pub struct Upload {
    pub site: Site,
    pub student: String,
    /// The site's own number for the student, or the user name on Blackboard.
    pub id: String,
    /// The student's own name for the file. A folder and a receipt have none.
    pub file: Option<String>,
    /// Later uploads have higher numbers.
    pub number: u64,
    /// Blackboard's time for it, as in `2025-01-02-10-11-12`.
    pub attempt: Option<String>,
    pub is_marked_late: bool,
}

impl Upload {
    pub fn is_receipt(&self) -> bool {
        self.site == Site::Blackboard && self.file.is_none()
    }
}

/// For each of `paths`, what its name says if it is a course site's.
pub fn recognise(paths: &[&Path]) -> Vec<Option<Upload>> {
    let pattern = |text| Regex::new(text).expect("the pattern is fixed");
    let sites = [
        (Site::Moodle, pattern(MOODLE)),
        (Site::Blackboard, pattern(BLACKBOARD)),
        (Site::Canvas, pattern(CANVAS_ANONYMOUS)),
        (Site::Canvas, pattern(CANVAS)),
    ];
    let read = |path: &&Path| {
        let name = path.file_name()?.to_string_lossy();
        sites.iter().find_map(|(site, pattern)| Some(upload_of(*site, &pattern.captures(&name)?)))
    };
    let mut uploads: Vec<Option<Upload>> = paths.iter().map(read).collect();
    let of_canvas: Vec<&Upload> =
        uploads.iter().flatten().filter(|upload| upload.site == Site::Canvas).collect();
    if !is_from_canvas(&of_canvas, &pattern(TASK_NAME)) {
        for upload in &mut uploads {
            upload.take_if(|upload| upload.site == Site::Canvas);
        }
    }
    let assignment = assignment_prefix(paths, &uploads, &pattern(RECEIPT_NAME_LINE));
    for upload in uploads.iter_mut().flatten().filter(|upload| upload.site == Site::Blackboard) {
        let last_word = || upload.student.rsplit('_').next();
        let user = assignment.as_ref().and_then(|prefix| upload.student.strip_prefix(prefix));
        upload.id = user.or_else(last_word).unwrap_or_default().to_owned();
        upload.student = upload.id.clone();
    }
    uploads
}

fn upload_of(site: Site, parts: &Captures) -> Upload {
    let part = |name| parts.name(name).map(|found| found.as_str().to_owned());
    Upload {
        site,
        student: part("name").unwrap_or_default(),
        id: part("id").unwrap_or_default(),
        file: part("file").filter(|file| !matches!(file.as_str(), "" | "." | "..")),
        number: part("upload").and_then(|number| number.parse().ok()).unwrap_or_default(),
        attempt: part("attempt"),
        is_marked_late: part("late").is_some(),
    }
}

/// `lab_2025_1001_a.c` and `lab_2025_1002_b.c` are two students, not two files of one.
fn is_from_canvas(uploads: &[&Upload], task_name: &Regex) -> bool {
    let is_year = |id: &str| id.len() == 4 && id.starts_with("20");
    let students: HashSet<&str> = uploads.iter().map(|upload| upload.student.as_str()).collect();
    // Canvas renames a file that one student uploads twice.
    let files: HashSet<_> = uploads.iter().map(|upload| (&upload.id, &upload.file)).collect();
    let is_odd = |upload: &&Upload| is_year(&upload.id) || task_name.is_match(&upload.student);
    students.len() > 1 || (files.len() == uploads.len() && !uploads.iter().any(is_odd))
}

/// What Blackboard puts before each user name. A receipt gives one user's name, and so the rest.
/// Without one, it is what all the names begin with.
fn assignment_prefix(
    paths: &[&Path],
    uploads: &[Option<Upload>],
    name_line: &Regex,
) -> Option<String> {
    let entries =
        paths.iter().zip(uploads).filter_map(|(path, upload)| Some((*path, upload.as_ref()?)));
    let entries: Vec<_> = entries.filter(|(_, upload)| upload.site == Site::Blackboard).collect();
    let mut receipts =
        entries.iter().filter(|(path, upload)| upload.is_receipt() && !path.is_symlink());
    let from_receipt = receipts.find_map(|(path, upload)| {
        let text = read_text(path).ok()?;
        upload
            .student
            .strip_suffix(&name_line.captures(&text)?["user"])
            .filter(|rest| rest.ends_with('_'))
    });
    let first = &entries.first()?.1.student;
    let mut prefixes = first.rmatch_indices('_').map(|(index, _)| &first[..=index]);
    let is_shared =
        |prefix: &&str| entries.iter().all(|(_, upload)| upload.student.starts_with(prefix));
    from_receipt.or_else(|| prefixes.find(is_shared)).map(String::from)
}
