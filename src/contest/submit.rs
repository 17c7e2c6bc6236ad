//! Submitting: judges a source on all of a problem's cases, and records it.

use super::history::{NewSubmission, RecordedReport, RecordedSubmission, Writer};
use super::snapshot::{FileState, SourceSnapshot};
use super::testing::{Observer, TestedSolution, test_solution};
use super::{Contest, ContestProblem, ProblemId, User, clock, find_problem, is_minimised};
use crate::bundle::bundle;
use crate::cancel::Cancel;
use crate::config::Config;
use crate::engine::{Session, TestOptions};
use crate::error::{Error, Result};
use crate::formats::{Loader, is_problem};
use crate::host::Host;
use crate::language::Layer;
use crate::model::{Event, Problem, Program, Run, Settings, TimeSource};
use std::path::{Path, PathBuf};

/// How often a source is judged if an editor keeps saving it, unchanged, in the meantime.
const MAX_JUDGINGS: usize = 3;

pub struct SubmitRequest {
    pub user: User,
    /// `None` for the current folder's own solution.
    pub file: Option<PathBuf>,
    /// A path, a bundled problem's name or a contest's letter; `None` to look beside the file.
    pub problem: Option<PathBuf>,
    pub language: Option<String>,
    /// Over the problem's settings. A running contest allows none.
    pub overrides: Settings,
}

pub struct Receipt {
    /// Redacted, and so safe to show.
    pub run: Run,
    pub submission: RecordedSubmission,
    /// Whether or not the submission counts in it.
    pub running_contest: Option<Contest>,
}

/// After an error or an interruption, nothing is recorded.
pub fn submit(
    host: &Host,
    request: &SubmitRequest,
    cancel: &Cancel,
    observer: &mut dyn Observer,
) -> Result<Receipt> {
    // The moment of sending counts, however long the judging takes.
    let submitted_ms = clock::now();
    let history = Writer::open(&host.config.data_folder, &host.cache)?;
    let contest = history.current_contest(submitted_ms)?;
    let found = request.find_problem(host, contest.as_ref(), submitted_ms)?;
    let path = request.find_file(host)?;
    let id = ProblemId::of(host, &found)?;
    let running_contest = contest.filter(|contest| contest.is_running(submitted_ms));
    let ranked_problem = running_contest.as_ref().and_then(|contest| contest.problem_with_id(&id));
    let has_overrides = request.overrides != Settings::default();
    if has_overrides && ranked_problem.is_some() {
        return Err(Error::new(
            "in a contest, a problem's limits and checking cannot be overridden",
        ));
    }
    let mut source = SourceSnapshot::take(&path)?;

    let mut contest_host = None;
    let mut contest_problem = None;
    if let Some(listed) = ranked_problem {
        contest_host = host_for_ranking(host, observer)?;
        let host = contest_host.as_ref().unwrap_or(host);
        contest_problem = Some(load_for_ranking(host, listed, found.whole())?);
    }
    let judging_host = contest_host.as_ref().unwrap_or(host);
    let problem = contest_problem.as_ref().unwrap_or(found.whole());

    let mut emit = |event| observer.see(event);
    let session =
        Session::with_progress(judging_host, problem, &request.overrides, cancel, &mut emit)?;
    let tested = judge_snapshot(&session, request, &mut source, observer)?;
    // A signal to the whole job also ends the solution, which then seems to have crashed.
    cancel.check()?;

    // History must hold a source that still builds when the user's library has moved on.
    let bundle = bundle(&session.builder, &path, request.language.as_deref()).ok();
    let bundle = bundle.filter(|bundle| !bundle.inlined.is_empty());
    let is_of_snapshot = source.check_file() != FileState::Changed;
    let recorded = bundle.filter(|_| is_of_snapshot).map_or(source.bytes, |bundle| bundle.text);

    let submission = history.record(&NewSubmission {
        user: &request.user,
        problem: &id,
        submitted_ms,
        source: &recorded,
        report: &RecordedReport::new(problem, tested.plan.as_ref(), tested.unredacted),
        is_eligible: ranked_problem.is_some() || (!has_overrides && has_own_rules(&session)),
        is_minimised: is_minimised(problem),
    })?;
    Ok(Receipt { run: tested.run, submission, running_contest })
}

/// Programs read the source where it is, beside its modules. So a result counts only if the file
/// held the snapshot from start to end.
fn judge_snapshot(
    session: &Session,
    request: &SubmitRequest,
    source: &mut SourceSnapshot,
    observer: &mut dyn Observer,
) -> Result<TestedSolution> {
    let solution = Program::source_in(&source.path, request.language.clone());
    let options = TestOptions { settings: request.overrides.clone(), ..TestOptions::default() };
    for judging in 1..=MAX_JUDGINGS {
        let tested = test_solution(session, &solution, &options, observer);
        session.cancel.check()?;
        match source.check_file() {
            FileState::Untouched => return tested,
            FileState::Resaved if judging < MAX_JUDGINGS => {
                let name = source.path.display();
                let text = format!("{name} was saved while it was being judged; judging it again");
                observer.see(Event::Warning(text));
            }
            FileState::Resaved | FileState::Changed => break,
        }
    }
    let cause = "changed while it was being judged, so nothing is recorded; submit it again";
    Err(Error::at(&source.path, cause))
}

/// `None` if `host` has the settings for ranking already.
fn host_for_ranking(host: &Host, observer: &mut dyn Observer) -> Result<Option<Host>> {
    let config = config_for_ranking(&host.config, &mut |text| observer.see(Event::Warning(text)));
    if config == host.config {
        return Ok(None);
    }
    Host::new(config).map(Some)
}

/// `usual` with no limits or checking from any judge.toml, and no languages from a project's.
pub fn config_for_ranking(usual: &Config, warn: &mut dyn FnMut(String)) -> Config {
    let mut config = usual.clone();
    if config.settings != Settings::default() {
        config.settings = Settings::default();
        warn("in a contest, judge.toml's limits and checking do not apply to a submission".into());
    }
    for layer in &mut config.layers {
        // The user's own file says how this machine builds and runs a language, so it stays.
        if !is_users_own(layer, usual) && !layer.rows.is_empty() {
            layer.rows.clear();
            let file = layer.file.display();
            warn(format!("in a contest, the [languages] of {file} do not apply to a submission"));
        }
    }
    config
}

fn is_users_own(layer: &Layer, config: &Config) -> bool {
    layer.file.parent() == Some(&config.settings_folder)
}

/// Loads the problem as the contest did. `found` may be an edited copy of a bundled problem, or
/// have only the cases that are named after the solution.
fn load_for_ranking(host: &Host, listed: &ContestProblem, found: &Problem) -> Result<Problem> {
    if listed.id.is_bundled() {
        return listed.load(host);
    }
    // By the user's own path where it leads to the same place, since reports repeat it.
    match Loader(host).load(Path::new(&found.reference())) {
        Ok(problem) if ProblemId::of(host, &problem)? == listed.id => Ok(problem),
        _ => listed.load(host),
    }
}

/// Whether judge.toml had no say in the limits and checking.
fn has_own_rules(session: &Session) -> bool {
    let own = &session.problem.settings;
    let mut in_force = session.settings.clone();
    if own.time_limit.is_none() && in_force.time_source == TimeSource::Inferred {
        in_force.time_limit = None;
    }
    in_force.time_source = own.time_source;
    in_force == *own
}

impl SubmitRequest {
    fn find_problem(&self, host: &Host, contest: Option<&Contest>, now: i64) -> Result<Problem> {
        if let Some(reference) = &self.problem {
            return find_problem(host, contest, reference);
        }
        let beside = Loader(host).for_solution(self.file.as_deref());
        let stem = self.file.as_deref().and_then(|file| file.file_stem()?.to_str());
        let (Some(contest), Some(stem)) = (contest, stem) else {
            return beside;
        };
        let Some(listed) = contest.problem_called(stem) else {
            return beside;
        };
        let Ok(beside) = beside else {
            return listed.load(host);
        };
        // A few cases of one's own beside fool.c must not take the place of the contest's.
        let is_loose_cases = beside.about.title.is_none() && !is_problem(&beside.root);
        if is_loose_cases && listed.id.name == stem && contest.is_running(now) {
            return listed.load(host);
        }
        Ok(beside)
    }

    fn find_file(&self, host: &Host) -> Result<PathBuf> {
        if let Some(file) = &self.file {
            return Ok(file.clone());
        }
        let solution = Loader(host).for_solution(None).ok().and_then(|here| here.solution);
        match solution.as_ref().and_then(Program::path) {
            Some(path) => Ok(path.to_owned()),
            None => Err(Error::new("name the file to submit, as in `judge submit a.cpp`")),
        }
    }
}
