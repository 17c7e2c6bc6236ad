//! A solution to a problem that takes answers in place of a program: a file, a folder or an archive.

use super::{Built, CompileFailure, ProblemBuilder, files_under};
use crate::archive::{self, UnpackLimits};
use crate::cache::Key;
use crate::error::{Context, Result};
use crate::model::{Data, Files};
use crate::os::RealPath;
use std::collections::BTreeMap;
use std::path::Path;

const ARCHIVE_LIMITS: UnpackLimits = UnpackLimits { bytes: 1 << 30, entries: 2000 };

impl ProblemBuilder<'_> {
    /// A source is still run as a program, which is how the answers are usually made.
    pub fn holds_answers(&self, path: &Path) -> bool {
        !self.build_config.answered_cases.is_empty()
            && (path.is_dir() || self.host.languages.of_path(path).is_none())
    }

    pub(super) fn build_answers(&self, path: &Path) -> Result<Built> {
        let mut files = self.files_handed_in(path)?;
        files.retain(|name, _| {
            let name = name.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            // The inputs that were handed out, and the programs, often lie among the answers.
            let is_input = name.ends_with(".in") || name.starts_with("input");
            !is_input && self.host.languages.of_path(Path::new(&name)).is_none()
        });
        let cases = &self.build_config.answered_cases;
        let mut answers = BTreeMap::new();
        let mut identity = Key::new("answers");
        for case in cases {
            match files_for(case, cases, &files)[..] {
                [] => {}
                [name] => {
                    identity.add(case).add_stamp(files[name].path().unwrap_or(name));
                    answers.insert(case.clone(), files[name].clone());
                }
                [first, second, ..] => {
                    let (first, second) = (first.display(), second.display());
                    let text = format!("both {first} and {second} may be the answer to {case}");
                    return Ok(Err(CompileFailure(text)));
                }
            }
        }
        if answers.is_empty() {
            let example = cases[0].rsplit('/').next().unwrap_or_default();
            return Ok(Err(CompileFailure(format!(
                "{} holds no answer; name each file after its case, as in {example}.out",
                path.display()
            ))));
        }
        let mut runnable = self.builder.cat()?;
        runnable.label = path.display().to_string();
        runnable.identity = identity.finish();
        runnable.answers = Some(answers);
        Ok(Ok(runnable))
    }

    fn files_handed_in(&self, path: &Path) -> Result<Files> {
        if path.metadata().at(path)?.is_dir() {
            return files_under(path);
        }
        if !archive::is_archive(path) {
            let name = path.file_name().unwrap_or_default();
            return Ok([(name.into(), Data::File(path.to_owned()))].into());
        }
        let cache = &self.host.cache;
        let key = Key::new("answers").add_stamp(&path.real_path().at(path)?).finish();
        let fill = |folder: &Path| archive::unpack(path, folder, ARCHIVE_LIMITS);
        files_under(&cache.pin(cache.get_or_make("source", &key, fill)?))
    }
}

/// The files that `case` may mean, by the closest likeness that any has.
fn files_for<'f>(case: &str, cases: &[String], files: &'f Files) -> Vec<&'f Path> {
    let those = |is_meant: &dyn Fn(&Path) -> bool| -> Vec<&'f Path> {
        let names = files.keys().map(|name| name.as_path());
        names.filter(|name| is_meant(&name.with_extension(""))).collect()
    };
    let is_unique =
        |is_alike: &dyn Fn(&str) -> bool| cases.iter().filter(|other| is_alike(other)).count() == 1;
    let mut found = those(&|stem| stem.ends_with(case));
    let short_name = last_part(case);
    if found.is_empty() && is_unique(&|other| last_part(other) == short_name) {
        found = those(&|stem| stem.ends_with(short_name));
    }
    let number = last_number(short_name);
    if found.is_empty()
        && number.is_some()
        && is_unique(&|other| last_number(last_part(other)) == number)
    {
        found = those(&|stem| last_number(last_part(&stem.to_string_lossy())) == number);
    }
    if found.is_empty() && cases.len() == 1 && files.len() == 1 {
        found = those(&|_| true);
    }
    found
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn last_number(name: &str) -> Option<u64> {
    name.rsplit(|character: char| !character.is_ascii_digit()).find_map(|part| part.parse().ok())
}
