//! The students of a class, from the names in its folder.

mod sites;

pub use sites::Site;

use super::results::{HandIn, TimeSource};
use super::submission::{Part, environments_in, last_change};
use super::term::{MARKS_FILE, parse_site_time};
use crate::archive::{self, UnpackLimits};
use crate::cache::{Cache, Key, Staging};
use crate::error::{Context, Error, Result};
use crate::os::RealPath;
use crate::text::natural_order;
use sites::Upload;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

const CLASS_LIMITS: UnpackLimits = UnpackLimits { bytes: 4 << 30, entries: 200_000 };
/// Loose files with these extensions are rosters, gradebooks and a system's notes.
const NOT_SUBMISSIONS: [&str; 10] =
    ["csv", "tsv", "html", "json", "xls", "xlsx", "ods", "db", "ini", "toml"];

pub struct Student {
    pub name: String,
    /// Its first entry's name in the class's folder.
    pub submission: String,
    pub(super) parts: Vec<Part>,
    /// One of them, if a course site named them.
    upload: Option<Upload>,
}

pub struct Class {
    /// In the natural order of their names.
    pub students: Vec<Student>,
    /// The entries that are no student's.
    pub passed_over: Vec<String>,
    _unpacked: Option<Staging>,
}

impl Student {
    /// Who handed it in and when, as far as the names and the files tell.
    pub(super) fn hand_in(&self) -> HandIn {
        let mut hand_in = HandIn::default();
        if let Some(upload) = &self.upload {
            hand_in.site = Some(upload.site);
            hand_in.site_id = Some(upload.id.clone());
            hand_in.name = Some(upload.student.clone()).filter(|name| *name != self.name);
        }
        (hand_in.time, hand_in.time_source) = match &self.upload {
            Some(Upload { attempt: Some(attempt), .. }) => {
                (parse_site_time(attempt), Some(TimeSource::Attempt))
            }
            // The files of a download from Canvas have the time of the download.
            Some(Upload { site: Site::Canvas, is_marked_late, .. }) => {
                (None, is_marked_late.then_some(TimeSource::LateMark))
            }
            _ => (
                self.parts.iter().filter_map(|part| last_change(&part.path)).max(),
                Some(TimeSource::Files),
            ),
        };
        hand_in
    }
}

impl Class {
    /// `class` is a folder or an archive. `others` are paths of the caller's that may lie in it.
    pub fn read(class: &Path, others: &[&Path], cache: &Cache) -> Result<Self> {
        let unpacked = if archive::is_archive(class) { Some(cache.stage()?) } else { None };
        let mut paths = match &unpacked {
            Some(staging) => {
                let environments = environments_in(&archive::names(class)?);
                let is_wanted =
                    |path: &Path| !path.ancestors().any(|folder| environments.contains(folder));
                archive::unpack_some(class, staging.path(), CLASS_LIMITS, &is_wanted)?;
                let paths = entries(staging.path())?;
                match &paths[..] {
                    // Moodle's download has a lone folder if only one student has handed in.
                    [only] if only.is_dir() && sites::recognise(&[only])[0].is_none() => {
                        entries(only)?
                    }
                    _ => paths,
                }
            }
            None => entries(class)?,
        };
        let others: Vec<PathBuf> = others.iter().flat_map(|path| path.real_path()).collect();
        paths.retain(|path| !path.real_path().is_ok_and(|real| others.contains(&real)));
        paths.retain(|path| !path.ends_with(MARKS_FILE));
        let (mut students, passed_over) = group(&paths);
        if students.is_empty() {
            return Err(Error::at(
                class,
                "has no submissions; expected a folder, file or zip for each student",
            ));
        }
        tell_apart(&mut students);
        students.sort_by_cached_key(|student| student.submission.clone());
        students.sort_by(|a, b| by_name(&a.name, &b.name));
        Ok(Self { students, passed_over, _unpacked: unpacked })
    }

    /// Those with these names, or with these entries in the class's folder.
    pub fn named(&self, names: &[String]) -> Result<Vec<&Student>> {
        let is_called = |student: &Student, name: &String| {
            [&student.name, &student.submission]
                .iter()
                .any(|own| own.to_lowercase() == name.trim_end_matches('/').to_lowercase())
        };
        if let Some(name) =
            names.iter().find(|name| !self.students.iter().any(|student| is_called(student, name)))
        {
            let some: Vec<&str> =
                self.students.iter().take(5).map(|student| student.name.as_str()).collect();
            return Err(Error::new(format!(
                "no student is called {name:?}; the names begin: {}",
                some.join(", ")
            )));
        }
        Ok(self
            .students
            .iter()
            .filter(|student| names.iter().any(|name| is_called(student, name)))
            .collect())
    }

    /// Equal for classes with the same students.
    pub fn digest(&self) -> String {
        let mut key = Key::new("roster");
        for student in &self.students {
            key.add(&student.name);
        }
        key.finish()
    }
}

pub fn by_name(first: &str, second: &str) -> std::cmp::Ordering {
    natural_order(&first.to_lowercase(), &second.to_lowercase()).then_with(|| first.cmp(second))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = folder.read_dir().at(folder)?.map(|entry| Ok(entry.at(folder)?.path()));
    let mut paths = listing.collect::<Result<Vec<_>>>()?;
    paths.retain(|path| !name_of(path).starts_with('.') && !path.ends_with("__MACOSX"));
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn group(paths: &[PathBuf]) -> (Vec<Student>, Vec<String>) {
    let uploads = sites::recognise(&paths.iter().map(PathBuf::as_path).collect::<Vec<_>>());
    let mut by_student = BTreeMap::<(String, String), Vec<(&PathBuf, Upload)>>::new();
    let mut students = Vec::new();
    let mut passed_over = Vec::new();
    for (path, upload) in paths.iter().zip(uploads) {
        let entry = name_of(path);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = match upload {
            Some(upload) => {
                by_student
                    .entry((upload.student.clone(), upload.id.clone()))
                    .or_default()
                    .push((path, upload));
                continue;
            }
            None if path.is_dir() => entry.clone(),
            None if NOT_SUBMISSIONS.contains(&&*extension) => {
                passed_over.push(entry);
                continue;
            }
            None => archive::stem_of(&entry)
                .map_or_else(|| name_of(&path.with_extension("")), String::from),
        };
        let parts = vec![Part { path: path.clone(), name: entry.clone().into(), site: None }];
        students.push(Student { name, submission: entry, parts, upload: None });
    }
    students.extend(by_student.into_values().map(student_of_uploads));
    (students, passed_over)
}

/// Of several attempts, the latest that has any file counts.
fn student_of_uploads(mut uploads: Vec<(&PathBuf, Upload)>) -> Student {
    if uploads.iter().any(|(_, upload)| !upload.is_receipt()) {
        uploads.retain(|(_, upload)| !upload.is_receipt());
    }
    let latest = uploads.iter().map(|(_, upload)| upload.attempt.clone()).max().flatten();
    uploads.retain(|(_, upload)| upload.attempt == latest);
    uploads.sort_by_key(|(_, upload)| upload.number);
    let part = |(path, upload): &(&PathBuf, Upload)| Part {
        path: path.to_path_buf(),
        name: upload.file.clone().unwrap_or_else(|| name_of(path)).into(),
        site: Some(upload.site),
    };
    let parts = uploads.iter().filter(|(_, upload)| !upload.is_receipt()).map(part).collect();
    let submission = name_of(uploads[0].0);
    let upload = uploads.pop().map(|(_, upload)| upload);
    let name = upload.as_ref().map(|upload| upload.student.clone()).unwrap_or_default();
    Student { name, submission, parts, upload }
}

/// Students of one name are called by their entries, so that no row hides another.
fn tell_apart(students: &mut [Student]) {
    let mut name_counts: HashMap<String, usize> = HashMap::new();
    for student in students.iter() {
        *name_counts.entry(student.name.clone()).or_default() += 1;
    }
    let mut taken = HashSet::new();
    for student in students {
        if name_counts[&student.name] > 1 {
            student.name = student.submission.clone();
        }
        while !taken.insert(student.name.clone()) {
            student.name.push('+');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grouped(entries: &[&str]) -> Vec<String> {
        let (mut students, _) = group(&entries.iter().map(PathBuf::from).collect::<Vec<_>>());
        tell_apart(&mut students);
        let describe = |student: &Student| {
            let files: Vec<String> = student.parts.iter().map(|part| name_of(&part.name)).collect();
            format!("{}: {}", student.name, files.join(" "))
        };
        students.iter().map(describe).collect()
    }

    #[test]
    fn course_sites_names_are_undone() {
        let canvas = ["one_1234_50001_a.c", "one_1234_50002_a.h", "two_LATE_99999_50003_my_a-1.c"];
        assert_eq!(grouped(&canvas), ["one: a.c a.h", "two: my_a-1.c"]);
        assert_eq!(grouped(&["Student É_77_assignsubmission_file_a.c"]), ["Student É: a.c"]);
        assert_eq!(grouped(&["Lab 1_s1_attempt_2025-01-02-10-11-12_a.c"]), ["s1: a.c"]);
    }

    #[test]
    fn the_latest_attempt_counts_and_a_receipt_does_not() {
        let blackboard = [
            "A_1_s_one_attempt_2025-01-02-10-11-12_old.c",
            "A_1_s_one_attempt_2025-01-03-10-11-12.txt",
            "A_1_s_one_attempt_2025-01-03-10-11-12_new.c",
            "A_1_s_one_attempt_2025-01-04-10-11-12.txt",
            "A_1_two_attempt_2025-01-02-10-11-12.txt",
        ];
        assert_eq!(grouped(&blackboard), ["s_one: new.c", "two: "]);
        assert_eq!(grouped(&["b_1001_10002_a-1.c", "b_1001_9999_a.c"]), ["b: a.c a-1.c"]);
        assert_eq!(grouped(&["LATE_anon_r7TzA_5003_a.c"]), ["anon_r7TzA: a.c"]);
    }

    #[test]
    fn different_students_never_share_a_row() {
        assert_eq!(grouped(&["lab_2025_1001_a.c", "lab_2025_1002_b.c"]).len(), 2);
        assert_eq!(grouped(&["a.c", "a.zip"]), ["a.c: a.c", "a.zip: a.zip"]);
        assert_eq!(grouped(&["a_111_5001_x.c", "a_222_5002_x.c", "b_333_5003_x.c"]).len(), 3);
    }
}
