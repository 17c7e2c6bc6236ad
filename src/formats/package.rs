//! What the loaders of other tools' packages share, and packages in zip files.

use super::boundary::Boundary;
use super::pairs::Depth;
use super::{Loader, entries, is_problem};
use crate::archive::{self, UnpackLimits};
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::language::find_on_path;
use crate::model::{
    Case, CaseOptions, Data, ExtraSources, Files, Group, Member, Problem, Program,
    ReferenceSolution, Settings,
};
use crate::os::RealPath;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

const ZIP_LIMITS: UnpackLimits = UnpackLimits { bytes: 4 << 30, entries: 100_000 };
/// Contests give their checkers far longer than solutions.
const JURY_SECONDS: f64 = 60.0;
pub const MAX_CASES: usize = 10_000;

impl Loader<'_> {
    /// The problem that `reference` names, if that is a zip file or a path into one.
    pub(super) fn zipped(&self, reference: &Path) -> Option<Result<Problem>> {
        let (zip, inner) = split_at_zip(reference)?;
        Some(self.unpacked(zip).and_then(|folder| {
            let as_in_zip =
                |text: &str| text.replace(&*folder.to_string_lossy(), &zip.to_string_lossy());
            let real_folder = folder.real_path().at(zip)?;
            let loaded = only_problem(&folder.join(inner)).and_then(|root| {
                self.folder_within(&root, Depth::Nested, Boundary::Zip(&real_folder))
            });
            let mut problem = loaded
                .map_err(|error| Error::of_kind(error.kind(), as_in_zip(&error.to_string())))?;
            if problem.root.components().eq(folder.components()) {
                problem.name = zip.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            }
            problem.warnings = problem.warnings.iter().map(|text| as_in_zip(text)).collect();
            Ok(Problem { archive: Some(reference.to_owned()), ..problem })
        }))
    }

    /// The contents of `zip`, unpacked once into the cache.
    pub fn unpacked(&self, zip: &Path) -> Result<PathBuf> {
        let cache = &self.0.cache;
        let real = zip.real_path().unwrap_or_default();
        let key = Key::new("zip").add_stamp(&real).finish();
        let fill = |folder: &Path| archive::unpack(zip, folder, ZIP_LIMITS);
        Ok(cache.pin(cache.get_or_make("problem", &key, fill)?))
    }

    pub(super) fn is_installed(&self, language: &str) -> bool {
        let tools = self.0.languages.named(language).map(|language| &language.tools);
        tools.is_ok_and(|tools| tools.iter().any(|tool| find_on_path(tool).is_some()))
    }

    /// A correct submission that can be run here, a compiled one if possible.
    pub(super) fn best_solution(&self, submissions: &[ReferenceSolution]) -> Option<Program> {
        let rank = |submission: &&ReferenceSolution| {
            let Program::Source { path, language } = &submission.program else { return 3 };
            match self.0.languages.of_source(path, language.as_deref()) {
                Err(_) if path.is_dir() => 2,
                Ok(language) if self.is_installed(&language.id) => {
                    usize::from(!language.run[0].contains("{out}"))
                }
                _ => 3,
            }
        };
        let correct = submissions.iter().filter(|submission| submission.expected.is_correct());
        correct.min_by_key(rank).map(|submission| submission.program.clone())
    }
}

/// The zip file that `reference` leads into, and the path within it.
pub(super) fn split_at_zip(reference: &Path) -> Option<(&Path, &Path)> {
    let zip = reference.ancestors().find(|path| archive::is_zip(path))?;
    let inner = reference.strip_prefix(zip).ok()?;
    let stays_inside = inner.components().all(|part| matches!(part, Component::Normal(_)));
    if stays_inside { Some((zip, inner)) } else { None }
}

/// Cases that belong to problems beneath a plain folder would be judged by the wrong rules.
pub fn refuse_collection(folder: &Path, loose: &Problem) -> Result<()> {
    let mut parents: Vec<&Path> =
        loose.cases.iter().filter_map(|case| case.input.path()?.parent()).collect();
    parents.dedup();
    let mut beneath =
        parents.iter().flat_map(|parent| parent.ancestors().take_while(|above| *above != folder));
    match beneath.find(|above| is_problem(above)) {
        Some(root) => {
            Err(Error::at(folder, format!("holds problems; name one, as in {}", root.display())))
        }
        None => Ok(()),
    }
}

/// The one problem at or beneath `folder`; with none, the folder, which may hold plain cases.
fn only_problem(folder: &Path) -> Result<PathBuf> {
    match &super::list::nearest_marked_folders(folder)[..] {
        [] => {}
        [root] => return Ok(root.clone()),
        found => {
            let count = found.len();
            let first = found[0].display();
            return Err(Error::at(
                folder,
                format!("holds {count} problems; name one, as in {first}"),
            ));
        }
    }
    match &entries(folder)?[..] {
        [only] if only.is_dir() => Ok(only.clone()),
        _ => Ok(folder.to_owned()),
    }
}

/// A problem with nothing in it yet, whose cases are judged under `case_options`.
pub fn blank(root: &Path, case_options: CaseOptions) -> Problem {
    let settings = Settings {
        is_foreign_package: true,
        case_options: Some(Arc::new(case_options)),
        jury_time_limit: Some(JURY_SECONDS),
        ..Settings::default()
    };
    Problem { name: super::name_of(root), root: root.to_owned(), settings, ..Problem::default() }
}

/// The path that `marker` calls `name`. It may not lead out of the package.
pub fn named_by(marker: &Path, name: &str) -> Result<PathBuf> {
    let inner = PathBuf::from(name.replace('\\', "/"));
    if inner.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        Ok(marker.with_file_name("").join(inner))
    } else {
        Err(Error::at(marker, format!("names {name}, which is outside the package")))
    }
}

/// The same, for a file that must be there.
pub fn file_named_by(marker: &Path, name: &str) -> Result<PathBuf> {
    let missing = || Error::at(marker, format!("names {name}, which is missing"));
    Some(named_by(marker, name)?).filter(|path| path.is_file()).ok_or_else(missing)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Makes `problem` one whose solutions are answer files. Call it once the problem has its cases.
pub fn take_answers(problem: &mut Problem) {
    let secret_cases = problem.cases.iter().filter(|case| !case.is_sample);
    problem.build_config.answered_cases = secret_cases.map(|case| case.name.clone()).collect();
    problem.timing = None;
}

/// The first of these files that is in `root`.
pub fn first_file(root: &Path, names: &[&str]) -> Option<PathBuf> {
    names.iter().map(|name| root.join(name)).find(|path| path.is_file())
}

/// The stem of `file`, unless a case has that name already; then, or without a file, a number.
pub fn case_name(file: Option<&str>, earlier: &[Case]) -> String {
    let number = earlier.len() + 1;
    let Some(file) = file else { return number.to_string() };
    let stem = file.strip_suffix(".in").or(file.strip_suffix(".txt")).unwrap_or(file);
    if earlier.iter().any(|case| case.name == stem) {
        format!("{stem} ({number})")
    } else {
        stem.into()
    }
}

/// Gives `problem` these groups, whose points add up.
pub fn score_by(groups: Vec<Group>, problem: &mut Problem, marker: &Path) -> Result<()> {
    let max_score = groups.iter().filter_map(|group| group.max_score).sum();
    if !(0.0..=1e9).contains(&max_score) || groups.iter().any(|group| group.max_score < Some(0.0)) {
        return Err(Error::at(marker, "has points that are not from 0 to 1e9"));
    }
    let members = groups.into_iter().map(Member::Group).collect();
    let root = Group { members, max_score: Some(max_score), ..Group::default() };
    root.validate().map_err(|cause| Error::at(marker, cause))?;
    if max_score > 0.0 {
        problem.scoring = Some(root);
    }
    Ok(())
}

/// Lays `paths` out in one folder around `entry`. Those that `is_source` picks are compiled with it.
pub fn side_by_side(
    entry: &Path,
    paths: &[PathBuf],
    is_source: impl Fn(&Path) -> bool,
) -> ExtraSources {
    let files: Files =
        paths.iter().map(|path| (file_name(path).into(), Data::File(path.clone()))).collect();
    ExtraSources {
        place: file_name(entry).into(),
        linked: files.keys().filter(|name| is_source(name)).cloned().collect(),
        files: Arc::new(files),
        ..ExtraSources::default()
    }
}
