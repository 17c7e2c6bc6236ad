//! Writes a problem as an ICPC package: of version 2025-09, or as released DOMjudge versions import it.

mod data;
mod domjudge;
mod jury;
mod latex;
mod obstacles;
mod sources;
mod statement;

use crate::archive;
use crate::build::{Contents, write_all};
use crate::cache::sha256;
use crate::contest::refuse_during_contest;
use crate::engine::Session;
use crate::error::{Context, Error, Result};
use crate::model::{Event, Expectation, Problem, Verdict};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const LEGACY_FOLDERS: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

pub enum Flavour {
    Icpc,
    /// The legacy version with DOMjudge's own files. It shows `page` as the statement.
    Domjudge {
        page: String,
    },
}

/// The format's names for packages are lower-case letters and digits.
pub fn short_name(problem: &Problem) -> String {
    let name: String = problem.name.chars().filter(char::is_ascii_alphanumeric).collect();
    if name.is_empty() { "problem".into() } else { name.to_lowercase() }
}

/// Makes `target`, a folder or a zip file that must not exist yet. It appears whole or not at all.
pub fn write(
    session: &Session,
    flavour: &Flavour,
    target: &Path,
    emit: &mut dyn FnMut(Event),
) -> Result<()> {
    refuse_during_contest(session.host, session.problem, "test data")?;
    session.problem.require_judgeable()?;
    if target.symlink_metadata().is_ok() {
        return Err(Error::at(target, "already exists; remove it, or name another place with -o"));
    }
    let refusal = |cause: &str| {
        Error::new(format!("{} cannot be exported: {cause}", session.problem.reference()))
    };
    let is_legacy = matches!(flavour, Flavour::Domjudge { .. });
    if let Some(cause) = obstacles::find(session) {
        return Err(refusal(cause));
    }
    let groups = data::groups(session, is_legacy).map_err(|cause| refusal(&cause))?;
    let parent = Path::new(".").join(target.parent().unwrap_or(Path::new("")));
    let nearest = parent.ancestors().find(|folder| folder.is_dir()).unwrap_or(&parent);
    let scratch = tempfile::Builder::new().prefix(".export").tempdir_in(nearest).at(target)?;
    let mut package = Writer { session, root: scratch.path().join("package"), is_legacy, emit };
    if is_legacy && session.problem.scoring.is_some() {
        package.warn("DOMjudge gives no points, so there a solution must pass every case in full");
    }
    let largest_answer = package.write_data(&groups)?;
    package.write_jury()?;
    package.write_submissions()?;
    package.write_statement()?;
    let description = description(session, largest_answer)?;
    match flavour {
        Flavour::Icpc => package.write_yaml("problem.yaml", &description)?,
        Flavour::Domjudge { page } => package.write_for_domjudge(description, page)?,
    }
    let mut made = package.root;
    if target.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        let zip = scratch.path().join("package.zip");
        archive::pack(&made, &zip)?;
        made = zip;
    }
    session.cancel.check()?;
    std::fs::create_dir_all(&parent).and_then(|()| std::fs::rename(made, target)).at(target)
}

fn description(session: &Session, largest_answer: u64) -> Result<Value> {
    let problem = session.problem;
    let settings = &session.settings;
    let limits = settings.limits_for(settings.usual_options(), largest_answer);
    let seconds = limits.cpu.as_secs_f64();
    let kind = if problem.scoring.is_some() { "scoring" } else { "pass-fail" };
    let title = problem.about.title.as_ref().unwrap_or(&problem.name);
    // The same problem keeps its identity, so that a later export replaces it on a server.
    let hash =
        sha256(format!("{:?}", (&problem.name, title)).as_bytes()).doing("name the problem")?;
    let uuid = format!(
        "{}-{}-8{}-8{}-{}",
        &hash[..8],
        &hash[8..12],
        &hash[12..15],
        &hash[15..18],
        &hash[18..30]
    );
    let mut description = json!({
        "problem_format_version": "2025-09",
        "type": if settings.interactor.is_some() { json!([kind, "interactive"]) } else { json!(kind) },
        "name": title,
        "uuid": uuid,
        "limits": {
            "time_limit": seconds,
            "time_resolution": if seconds.fract() == 0.0 { 1.0 } else { seconds },
            "memory": limits.memory >> 20,
            "output": limits.output.div_ceil(1 << 20),
        },
    });
    if let Some(origin) = &problem.about.origin {
        description["source"] = json!(origin);
    }
    Ok(description)
}

struct Writer<'a> {
    session: &'a Session<'a>,
    root: PathBuf,
    /// In the format's legacy version, which has no groups here.
    is_legacy: bool,
    emit: &'a mut dyn FnMut(Event),
}

impl Writer<'_> {
    fn warn(&mut self, text: impl Into<String>) {
        (self.emit)(Event::Warning(text.into()));
    }

    fn write_files(&self, folder: &str, contents: &Contents) -> Result<()> {
        write_all(contents, &self.root.join(folder)).doing(&format!("write {folder}"))
    }

    fn write(&self, name: &str, text: impl Into<Vec<u8>>) -> Result<()> {
        write_all(&[(name.into(), text.into())].into(), &self.root).doing(&format!("write {name}"))
    }

    fn copy(&self, file: &Path, name: &str) -> Result<()> {
        self.write(name, std::fs::read(file).at(file)?)
    }

    fn write_yaml(&self, name: &str, value: &Value) -> Result<()> {
        self.write(name, serde_saphyr::to_string(value).map_err(Error::new)?)
    }

    fn write_submissions(&mut self) -> Result<()> {
        let mut rules = serde_json::Map::new();
        for submission in &self.session.problem.submissions {
            let folder = folder_of(&submission.expected);
            let Some(folder) =
                folder.filter(|name| !self.is_legacy || LEGACY_FOLDERS.contains(name))
            else {
                let name = &submission.name;
                let label = submission.expected.label();
                self.warn(format!("{name} is left out: the format cannot declare {label}"));
                continue;
            };
            let source = sources::of(self.session, &submission.program)?;
            let mut name = format!("{folder}/{}", portable(&source.entry.to_string_lossy()));
            // Java goes by its file's name, so a namesake gets a folder and keeps it.
            let is_taken = |name: &str| self.root.join("submissions").join(name).exists();
            if source.files.len() == 1 && !is_taken(&name) {
                self.write(&format!("submissions/{name}"), source.files[&source.entry].clone())?;
            } else {
                name = name.replace('.', "_");
                while is_taken(&name) {
                    name.push('_');
                }
                self.write_files(&format!("submissions/{name}"), &source.files)?;
                if matches!(source.family, "python" | "javascript") && !self.is_legacy {
                    rules.insert(name, json!({"entrypoint": source.entry}));
                }
            }
            if folder == "partially_accepted" {
                rules.insert(folder.into(), json!({"permitted": ["AC", "WA", "TLE", "RTE"]}));
            }
        }
        if !self.root.join("submissions/accepted").exists() {
            self.warn("there is no accepted solution, which the format requires");
        }
        if rules.is_empty() {
            Ok(())
        } else {
            self.write_yaml("submissions/submissions.yaml", &rules.into())
        }
    }
}

fn folder_of(expected: &Expectation) -> Option<&'static str> {
    use Verdict::*;
    Some(match expected.required[..] {
        [Accepted] => "accepted",
        [Partial] => "partially_accepted",
        [WrongAnswer] => "wrong_answer",
        [TimeLimit] => "time_limit_exceeded",
        [RuntimeError | MemoryLimit] => "run_time_error",
        [TimeLimit, MemoryLimit] => "brute_force",
        [WrongAnswer, ..] => "rejected",
        _ => return None,
    })
}

/// `name` in the characters that the format allows.
fn portable(name: &str) -> String {
    let keep = |letter: char| {
        if letter.is_ascii_alphanumeric() || "._".contains(letter) { letter } else { '-' }
    };
    let name: String = name.chars().map(keep).take(200).collect();
    if name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}
