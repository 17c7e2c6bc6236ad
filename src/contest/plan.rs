//! What a contest will consist of, from a list of problems or a contest file.

use super::{ContestProblem, Scoring};
use crate::contest::identity::{lasting_reference, load_lasting, real_path};
use crate::contest::{ProblemId, clock};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::{COLLECTION, Loader};
use crate::host::Host;
use crate::model::Problem;
use crate::os::RealPath;
use crate::text::read_toml;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// Each with the text of its file.
pub const BUNDLED: &[(&str, &str)] =
    &[("advent-2013", include_str!("../../contests/advent-2013.toml"))];
const FILE_NAME: &str = "contest.toml";
const MAX_PROBLEMS: usize = 200;
const MAX_PENALTY: u32 = 100_000;

#[derive(Debug, Clone)]
pub struct Plan {
    pub name: String,
    pub title: String,
    pub scoring: Scoring,
    /// Minutes for each rejected try.
    pub penalty: u32,
    pub duration_ms: i64,
    pub problems: Vec<ContestProblem>,
}

/// What is `None` is left to the contest file, or to the default.
#[derive(Default)]
pub struct RuleChoices {
    pub name: Option<String>,
    pub duration_ms: Option<i64>,
    pub scoring: Option<Scoring>,
    pub penalty: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ContestFile {
    title: Option<String>,
    duration: Option<Length>,
    scoring: Option<Scoring>,
    penalty: Option<u32>,
    problems: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected minutes, or a text such as \"1h30m\"")]
enum Length {
    Minutes(f64),
    Text(String),
}

/// What each problem must pass to be added.
type Check = fn(&Problem) -> Result<()>;

impl Plan {
    /// Whether `of` takes `reference` for a contest, and not for one problem.
    pub fn is_contest(host: &Host, reference: &Path) -> bool {
        contest_file(reference).is_some()
            || BUNDLED.iter().any(|(name, _)| reference == Path::new(name))
            || !Loader(host).list(reference).is_empty()
    }

    /// `references` are problems, or one contest: a file, a folder with a contest.toml, a
    /// folder or zip file of problems, or a bundled contest's name.
    pub fn of(host: &Host, references: &[PathBuf]) -> Result<Self> {
        Self::load(host, references, require_ready)
    }

    /// As `of`, but the problems need not be ready to be judged.
    pub fn for_reading(host: &Host, references: &[PathBuf]) -> Result<Self> {
        Self::load(host, references, |_| Ok(()))
    }

    fn load(host: &Host, references: &[PathBuf], check: Check) -> Result<Self> {
        if let [only] = references {
            if let Some(path) = contest_file(only) {
                return Self::of_file(host, read_toml(&path)?, &path, check);
            }
            if let Some((name, text)) = BUNDLED.iter().find(|(name, _)| only == Path::new(name)) {
                let file = toml::from_str(text).map_err(Error::new)?;
                return Self::of_file(host, file, Path::new(name), check);
            }
            let inner = Loader(host).list(only);
            if !inner.is_empty() {
                let name = real_path(only)?.file_stem().unwrap_or_default().display().to_string();
                let mut plan = Self::of_problems(host, name, &inner, check)?;
                // `problems` says less than the name of the folder around it.
                if plan.name == COLLECTION
                    && let Some(outer) = real_path(only)?.parent().and_then(Path::file_name)
                {
                    plan.title = outer.display().to_string();
                }
                return Ok(plan);
            }
        }
        Self::of_problems(host, "practice".into(), references, check)
    }

    fn of_problems(
        host: &Host,
        name: String,
        references: &[PathBuf],
        check: Check,
    ) -> Result<Self> {
        let mut plan = Self::called(name);
        for reference in references {
            plan.add(host, &Loader(host).load(reference)?, check)?;
        }
        Ok(plan)
    }

    /// The usual rules, and no problems yet.
    pub fn called(name: String) -> Self {
        Self {
            title: name.clone(),
            name,
            scoring: Scoring::default(),
            penalty: 20,
            duration_ms: 120 * clock::MINUTE,
            problems: Vec::new(),
        }
    }

    fn of_file(host: &Host, file: ContestFile, path: &Path, check: Check) -> Result<Self> {
        let mut plan = Self::called(name_of_file(path));
        plan.title = file.title.unwrap_or(plan.title);
        plan.scoring = file.scoring.unwrap_or(plan.scoring);
        plan.penalty = file.penalty.unwrap_or(plan.penalty);
        if let Some(length) = file.duration {
            let text = match length {
                Length::Minutes(minutes) => minutes.to_string(),
                Length::Text(text) => text,
            };
            plan.duration_ms =
                clock::parse_length(&text).map_err(|cause| Error::at(path, cause))?;
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        for reference in &file.problems {
            load_lasting(host, reference, folder)
                .and_then(|problem| plan.add(host, &problem, check))
                .map_err(|error| error.about(path.display()))?;
        }
        plan.validate().map_err(|cause| Error::at(path, cause))?;
        Ok(plan)
    }

    fn add(&mut self, host: &Host, problem: &Problem, check: Check) -> Result<()> {
        let id = ProblemId::of(host, problem)?;
        check(problem)?;
        if self.problems.iter().any(|listed| listed.id == id) {
            return Err(Error::new(format!("{} is listed twice", id.name)));
        }
        self.problems.push(ContestProblem { id, reference: lasting_reference(problem)? });
        Ok(())
    }

    pub fn adjust(&mut self, choices: &RuleChoices) -> Result<()> {
        self.duration_ms = choices.duration_ms.unwrap_or(self.duration_ms);
        self.scoring = choices.scoring.unwrap_or(self.scoring);
        self.penalty = choices.penalty.unwrap_or(self.penalty);
        if let Some(name) = &choices.name {
            self.title = name.clone();
            self.name = name.clone();
        }
        self.validate().map_err(Error::new)
    }

    /// The error describes the first value that is out of range.
    pub fn validate(&self) -> std::result::Result<(), String> {
        if !(1..=MAX_PROBLEMS).contains(&self.problems.len()) {
            return Err(format!("a contest has from 1 to {MAX_PROBLEMS} problems"));
        }
        if self.penalty > MAX_PENALTY {
            return Err(format!("the penalty is at most {MAX_PENALTY} minutes"));
        }
        if !(1000..=clock::MAX_DURATION).contains(&self.duration_ms) {
            return Err("a contest lasts from 1 second to 366 days".into());
        }
        if self.name.trim().is_empty() {
            return Err("a contest needs a name".into());
        }
        Ok(())
    }
}

fn require_ready(problem: &Problem) -> Result<()> {
    problem.require_judgeable()?;
    if problem.whole().cases.is_empty() {
        let message = format!("{}: no test cases", problem.reference());
        return Err(Error::of_kind(ErrorKind::NoCases, message));
    }
    Ok(())
}

/// `reference` itself, or the contest.toml in it.
fn contest_file(reference: &Path) -> Option<PathBuf> {
    let is_toml =
        reference.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    if is_toml && !reference.ends_with("problem.toml") && !reference.ends_with("info.toml") {
        return Some(reference.to_owned());
    }
    Some(reference.join(FILE_NAME)).filter(|path| path.is_file())
}

/// A contest.toml is named after its folder, and any other file after itself.
fn name_of_file(path: &Path) -> String {
    if path.ends_with(FILE_NAME)
        && let Ok(real) = path.real_path()
        && let Some(folder) = real.parent().and_then(Path::file_name)
    {
        return folder.to_string_lossy().into_owned();
    }
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
