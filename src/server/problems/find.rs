//! Finds the problems that `judge serve` is given.

use super::manifest::{Listing, Place};
use super::neighbours::files_outside;
use crate::cache::MANIFEST_FILE;
use crate::classroom::{Audience, Examiner, Slug, load_problem};
use crate::contest::{ContestProblem, Plan, ProblemId, Scoring, lasting_reference};
use crate::engine::Session;
use crate::error::{Context, Error, Result};
use crate::formats::Loader;
use crate::model::{Problem, Settings};
use crate::server::Server;
use std::path::{Path, PathBuf};

/// A problem on this machine's disk, with the digest of each of its files.
pub struct Candidate {
    pub name: String,
    /// A bundled name, a slug or a full path.
    pub origin: String,
    pub(super) listing: Listing,
}

impl Candidate {
    pub fn digest(&self) -> String {
        self.listing.digest.clone()
    }

    fn of_cases(server: &Server, problem: &Problem) -> Result<Self> {
        let problem = problem.whole();
        let place = Place {
            problem,
            neighbours: files_outside(problem),
            has_checks: false,
            checks_file: None,
        };
        Self::at(server, lasting_reference(problem)?, place)
    }

    fn of_checks(server: &Server, reference: &Path) -> Result<Self> {
        let Server { host, cancel, .. } = server;
        let slug = Slug::parse(reference)
            .map(|slug| slug.fetch(&host.cache, false, cancel))
            .transpose()?;
        let folder = slug.as_ref().map_or(reference, |fetched| &fetched.folder);
        let (problem, checks_file) = load_problem(&Loader(host), folder)?;
        let problem = problem.whole();
        let session = Session::untimed(host, problem, &Settings::default(), cancel)?;
        let suite = Examiner::new(session, checks_file.as_deref(), None, Audience::Teacher)?.suite;
        let mut neighbours = files_outside(problem);
        neighbours.extend(suite.python.into_iter().flat_map(|python| python.folders));
        let origin = match slug {
            Some(_) => reference.to_string_lossy().into_owned(),
            None => lasting_reference(problem)?,
        };
        Self::at(server, origin, Place { problem, neighbours, has_checks: true, checks_file })
    }

    fn at(server: &Server, origin: String, place: Place) -> Result<Self> {
        let name = place.problem.name.clone();
        let listing = Listing::of(place, &server.options.private_paths, &server.cancel)?;
        Ok(Self { name, origin, listing })
    }
}

/// Takes all that `judge contest start` takes.
pub fn find_contest(server: &Server, references: &[PathBuf]) -> Result<(Plan, Vec<Candidate>)> {
    let plan = Plan::of(&server.host, references).map_err(|error| {
        let has_checks =
            |one: &PathBuf| matches!(load_problem(&Loader(&server.host), one), Ok((_, Some(_))));
        if references.iter().any(|one| has_checks(one) || Slug::parse(one).is_some()) {
            return Error::new(format!(
                "{error}; to serve its checks as an assignment, pass --deadline"
            ));
        }
        error
    })?;
    let candidate =
        |listed: &ContestProblem| Candidate::of_cases(server, &listed.load(&server.host)?);
    let candidates = plan.problems.iter().map(candidate).collect::<Result<_>>()?;
    Ok((plan, candidates))
}

/// Each reference is what `judge check` takes.
pub fn find_assignment(server: &Server, references: &[PathBuf]) -> Result<(Plan, Vec<Candidate>)> {
    let candidates: Vec<Candidate> =
        references.iter().map(|one| Candidate::of_checks(server, one)).collect::<Result<_>>()?;
    let names: Vec<&str> = candidates.iter().map(|one| one.name.as_str()).collect();
    let listed = |one: &Candidate| ContestProblem {
        id: ProblemId { name: one.name.clone(), place: String::new() },
        reference: one.origin.clone(),
    };
    let problems = candidates.iter().map(listed).collect();
    Ok((Plan { scoring: Scoring::Score, problems, ..Plan::called(names.join(", ")) }, candidates))
}

/// The one problem in an uploaded zip file.
pub fn find_replacement(server: &Server, zip: &Path, has_checks: bool) -> Result<Candidate> {
    if has_checks {
        return Candidate::of_checks(server, &folder_of_checks(server, zip)?);
    }
    let (_, mut candidates) = find_contest(server, &[zip.to_owned()])?;
    let count = candidates.len();
    let only = candidates.pop().filter(|_| count == 1);
    only.ok_or_else(|| Error::new(format!("the file holds {count} problems, and not one")))
}

/// Checks are found only in a folder, which a zip file may wrap in another.
pub fn folder_of_checks(server: &Server, zip: &Path) -> Result<PathBuf> {
    let folder = Loader(&server.host).unpacked(zip)?;
    let entries = folder.read_dir().at(zip)?.flatten();
    let is_own = |entry: &std::fs::DirEntry| {
        entry.file_name() != MANIFEST_FILE && entry.file_name() != "__MACOSX"
    };
    let paths: Vec<PathBuf> = entries.filter(is_own).map(|entry| entry.path()).collect();
    Ok(match &paths[..] {
        [only] if only.is_dir() => only.clone(),
        _ => folder,
    })
}
