//! The students of a class, from the names in its folder.

use super::submission::Part;
use crate::archive::{self, UnpackLimits};
use crate::cache::{Cache, Key, Staging};
use crate::error::{Context, Error, Result};
use crate::text::natural_order;
use regex::Regex;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

const CLASS_LIMITS: UnpackLimits = UnpackLimits { bytes: 4 << 30, entries: 200_000 };
/// Loose files with these extensions are rosters, gradebooks and a system's notes.
const NOT_SUBMISSIONS: [&str; 9] =
    ["csv", "tsv", "html", "json", "xls", "xlsx", "ods", "db", "ini"];

/// How course sites name a file: `key` tells students apart, and `file` is the student's own name
/// for it.
const SITES: [&str; 3] = [
    // Moodle
    r"^(?<key>(?<name>.+)_\d+)_assignsubmission_[a-z]+(_(?<file>.*))?$",
    // Canvas
    r"^(?<name>[^_]+)_(LATE_|late_)?(?<key>\d{3,})_\d{4,}_(?<file>.+)$",
    // Blackboard
    r"^.+_(?<key>(?<name>[^_]+)_attempt_\d{4}(-\d\d){5})(_(?<file>.+)|\.txt)$",
];

pub struct Student {
    pub name: String,
    /// Its first entry's name in the class's folder.
    pub submission: String,
    pub(super) parts: Vec<Part>,
}

pub struct Roster {
    /// In the natural order of their names.
    pub students: Vec<Student>,
    /// The entries that are no student's.
    pub passed_over: Vec<String>,
    _unpacked: Option<Staging>,
}

impl Roster {
    /// `class` is a folder or a zip. `others` are paths of the caller's that may lie in it.
    pub fn read(class: &Path, others: &[&Path], cache: &Cache) -> Result<Self> {
        let unpacked = if archive::is_zip(class) { Some(cache.stage()?) } else { None };
        let mut paths = match &unpacked {
            Some(staging) => {
                archive::unpack(class, staging.path(), CLASS_LIMITS)?;
                match entries(staging.path())? {
                    paths if paths.len() == 1 && paths[0].is_dir() => entries(&paths[0])?,
                    paths => paths,
                }
            }
            None => entries(class)?,
        };
        let others: Vec<PathBuf> = others.iter().flat_map(|path| path.canonicalize()).collect();
        paths.retain(|path| !path.canonicalize().is_ok_and(|real| others.contains(&real)));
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
    let names: Vec<String> = paths.iter().map(|path| name_of(path)).collect();
    let mut sites: Vec<Regex> = SITES.into_iter().flat_map(Regex::new).collect();
    // `lab_2025_1001_a.c` and `lab_2025_1002_b.c` are two students, not two files of one.
    sites.retain(|site| {
        let found: Vec<_> = names.iter().filter_map(|name| site.captures(name)).collect();
        let students: HashSet<&str> =
            found.iter().filter_map(|c| Some(c.name("name")?.as_str())).collect();
        students.len() > 1 || found.iter().all(|parts| parts["key"].contains('_'))
    });
    let mut students = BTreeMap::<PathBuf, Student>::new();
    let mut passed_over = Vec::new();
    for (path, entry) in paths.iter().zip(&names) {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (key, name, file) = match sites.iter().find_map(|site| site.captures(entry)) {
            Some(parts) => {
                let file = parts.name("file").map(|file| file.as_str());
                let file = file.filter(|file| !matches!(*file, "" | "." | ".."));
                (format!("{} {}", &parts["name"], &parts["key"]).into(), parts["name"].into(), file)
            }
            None if path.is_dir() => (path.clone(), entry.clone(), None),
            None if NOT_SUBMISSIONS.contains(&&*extension) => {
                passed_over.push(entry.clone());
                continue;
            }
            None => (path.clone(), name_of(&path.with_extension("")), None),
        };
        let student = || Student { name, submission: entry.clone(), parts: Vec::new() };
        let part = Part { path: path.clone(), name: file.unwrap_or(entry).into() };
        students.entry(key).or_insert_with(student).parts.push(part);
    }
    (students.into_values().collect(), passed_over)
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
    fn different_students_never_share_a_row() {
        assert_eq!(grouped(&["lab_2025_1001_a.c", "lab_2025_1002_b.c"]).len(), 2);
        assert_eq!(grouped(&["a.c", "a.zip"]), ["a.c: a.c", "a.zip: a.zip"]);
        assert_eq!(grouped(&["a_111_5001_x.c", "a_222_5002_x.c", "b_333_5003_x.c"]).len(), 3);
    }
}
