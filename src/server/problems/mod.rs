//! Problems on a server.
//!
//! A [`Candidate`] is a problem on the organiser's disk. Publishing copies its files into the store
//! as a `Package`, with the statement and samples that contestants get. From then on nothing reads
//! the original: workers on any machine fetch the package by its digest.

mod find;
mod handout;
mod manifest;
mod neighbours;

pub use find::{Candidate, find_assignment, find_contest, find_replacement, folder_of_checks};
pub use manifest::{FetchedProblem, fetch};

use super::Server;
use super::contests::setup::Remark;
use super::records::Package;
use crate::classroom::{Audience, Examiner, Heading, total_points};
use crate::contest::is_minimised;
use crate::engine::Session;
use crate::error::{Error, Result};
use crate::model::{Event, Settings, TimeSource};
use crate::report::html::statement::{article, editorial_article};
use crate::statement::{Statement, Text};
use serde::{Deserialize, Serialize};

/// What is known of a package without fetching it. This is a stored format: a field keeps its name,
/// and a new one needs a default.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PackageFacts {
    pub name: String,
    pub title: String,
    /// CPU seconds. One that had to be inferred is fixed here, so that all workers have the same.
    pub time_limit: f64,
    pub is_time_limit_inferred: bool,
    pub memory_limit_mib: u64,
    pub case_count: usize,
    pub max_score: Option<f64>,
    pub is_minimised: bool,
    /// The ids of the only languages that it takes; empty for all.
    pub languages: Vec<String>,
    pub takes_answers: bool,
    /// It is graded by these checks, and not by its cases.
    pub has_checks: bool,
    pub checks: Vec<Heading>,
    /// The digests of its statement and editorial as HTML, and of the zip file of its samples.
    pub statement: String,
    pub editorial: Option<String>,
    pub handout: String,
}

impl PackageFacts {
    /// Whether a submission may be any files, and not only a program.
    pub fn takes_files(&self) -> bool {
        self.has_checks || self.takes_answers
    }
}

/// Stores `candidate`, and returns the id of its package.
pub fn publish(server: &Server, candidate: &Candidate, remark: &dyn Fn(Remark)) -> Result<i64> {
    remark(Remark::Working(format!("preparing {}", candidate.name)));
    candidate.listing.store(&server.store, &server.cancel)?;
    let digest = candidate.digest();
    let fetched = fetch(&server.store, &server.host, &digest);
    let described = fetched.and_then(|fetched| {
        describe(server, candidate, &fetched, remark).map_err(|error| {
            // The organiser knows the files by the problem's own folder, and not by the copy's.
            let copy = fetched.problem.root.components().as_path().display().to_string();
            Error::of_kind(error.kind(), error.to_string().replace(&copy, &candidate.name))
        })
    });
    let facts = described.map_err(|error| error.about(&candidate.name))?;
    let package = Package { digest, facts, ..Package::default() };
    server.change(|transaction| Ok(transaction.insert(package)?.id))
}

/// Works on the stored copy, so that what is wrong with it shows now, and not at the first submission.
fn describe(
    server: &Server,
    candidate: &Candidate,
    fetched: &FetchedProblem,
    remark: &dyn Fn(Remark),
) -> Result<PackageFacts> {
    let Server { host, store, cancel, .. } = server;
    let problem = &fetched.problem;
    let warn = |text: &String| remark(Remark::Warning(format!("{}: {text}", candidate.name)));
    let mut emit = |event| {
        if let Event::Working(step) = event {
            remark(Remark::Working(format!("{}: {step}", candidate.name)));
        }
    };
    let session = Session::with_progress(host, problem, &Settings::default(), cancel, &mut emit)?;
    session.evaluator()?.map_err(|failure| Error::new(failure.0))?;
    if session.settings.is_interactive && session.settings.interactor.is_none() {
        return Err(Error::new("it is interactive, but has no interactor"));
    }
    let has_jury = session.settings.checker.is_some() || session.settings.interactor.is_some();
    let has_answers = problem.cases.iter().any(|case| case.answer.is_some());
    if !(has_jury || has_answers || fetched.has_checks) {
        return Err(Error::new("no case has an answer, so nothing could be judged"));
    }
    let statement = Statement::for_page(&session)?;
    if fetched.checks_file.is_none() {
        problem.warnings.iter().for_each(warn);
    }
    session
        .warnings
        .iter()
        .chain(statement.text.iter().flat_map(|text| &text.warnings))
        .for_each(warn);
    let editorial = problem.about.editorial.as_ref().map(|path| {
        let mut text = Text::read(problem, path)?;
        text.embed_files(&session.builder)?;
        store.put_bytes(editorial_article(&statement.title, &text).as_bytes())
    });
    let limits = session.settings.limits();
    let mut facts = PackageFacts {
        name: candidate.name.clone(),
        title: statement.title.clone(),
        time_limit: limits.cpu.as_secs_f64(),
        is_time_limit_inferred: session.settings.time_source == TimeSource::Inferred,
        memory_limit_mib: limits.memory >> 20,
        case_count: problem.cases.len(),
        max_score: problem.scoring.as_ref().and_then(|root| root.max_score),
        is_minimised: is_minimised(problem),
        languages: problem.build_config.languages.clone(),
        takes_answers: !problem.build_config.answered_cases.is_empty(),
        has_checks: fetched.has_checks,
        checks: Vec::new(),
        statement: store.put_bytes(article(&statement, None).as_bytes())?,
        editorial: editorial.transpose()?,
        handout: store.put_bytes(&handout::zip(&session, &statement)?)?,
    };
    if fetched.has_checks {
        let examiner =
            Examiner::new(session, fetched.checks_file.as_deref(), None, Audience::Teacher)?;
        facts.checks = examiner.headings();
        facts.max_score = Some(total_points(&facts.checks));
    }
    Ok(facts)
}
