//! `judge submit`.

use super::shared::{Who, explain_crash};
use crate::app::{App, Status};
use crate::options::{Rules, TextOrJson};
use crate::reporter::Reporter;
use judge::internal::contest::history::Report;
use judge::internal::contest::history::{NewSubmission, RecordedSubmission, Writer};
use judge::internal::contest::{Contest, letter};
use judge::internal::contest::{ProblemId, Redactor, clock, find_problem, is_minimised};
use judge::internal::error::{Context, Error, Result};
use judge::internal::formats::{Loader, is_problem};
use judge::internal::host::Host;
use judge::internal::report::columns::plain;
use judge::internal::report::{Line, Tone, json};
use judge::internal::text::count;
use judge::{Event, Problem, Program, Run, TestOptions};
use std::path::{Path, PathBuf};

const LARGEST_SOURCE: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file [default: this folder's main.*]
    file: Option<PathBuf>,
    /// A bundled problem's name, a path, or a letter in your contest [default: found beside the file]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    #[command(flatten)]
    who: Who,
    /// The language, where the file's ending does not tell it (such as pypy)
    #[arg(long)]
    lang: Option<String>,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    rules: Rules,
}

#[derive(serde::Serialize)]
struct Document<'a> {
    runs: [&'a Run; 1],
    submission: &'a RecordedSubmission,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        // The moment of sending counts, however long the judging takes.
        let (submitted_ms, user, host) = (clock::now(), self.who.user()?, app.host()?);
        let history = Writer::open(&host.config.data_folder, &host.cache)?;
        let contest = history.current_contest(submitted_ms)?;
        let found = self.problem(host, contest.as_ref(), submitted_ms)?;
        let (path, problem) = (self.file(host)?, found.whole());
        let id = ProblemId::of(host, problem)?;
        let running = contest.filter(|contest| contest.is_running(submitted_ms));
        let is_eligible = self.rules.flags().is_empty();
        if !is_eligible
            && running.as_ref().is_some_and(|contest| contest.position_of(&id).is_some())
        {
            return Err(Error::new(
                "in a contest, a problem's limits and checking cannot be overridden",
            ));
        }

        let source = read_source(&path)?;
        let mut options = TestOptions::default();
        options.settings = self.rules.settings();

        let (redactor, mut plan) = (Redactor::over(host, problem), None);
        let mut reporter = Reporter::new(&app.console, self.format == TextOrJson::Text);
        let session = app.session(host, problem, &options.settings, &app.cancel)?;
        let solution = Program::source_in(&path, self.lang.clone());
        let mut run = session.test(&solution, &options, &mut |event| {
            if let Event::Started(started) = &event {
                plan = Some(started.clone());
            }
            reporter.see(redactor.event(event));
        })?;
        if read_source(&path).ok().as_ref() != Some(&source) {
            return Err(Error::at(
                &path,
                "changed while it was being judged, so nothing is recorded; submit it again",
            ));
        }

        explain_crash(app, &session, &solution, &mut run, &redactor)?;
        let report = &Report::new(problem, plan.as_deref(), &run);
        let (user, problem, source) = (&user, &id, &source[..]);
        let submission = history.record(&NewSubmission {
            user,
            problem,
            submitted_ms,
            source,
            report,
            is_eligible,
            is_minimised: is_minimised(found.whole()),
        })?;
        redactor.redact(&mut run);
        reporter.finish(&run, &|_| None, Vec::new());
        match self.format {
            TextOrJson::Text => app.console.print([receipt(&submission, running.as_ref())]),
            TextOrJson::Json => app
                .console
                .write(&json::document(&Document { runs: [&run], submission: &submission })),
        }
        Ok(Status::of(run.verdict))
    }

    fn problem(&self, host: &Host, contest: Option<&Contest>, now: i64) -> Result<Problem> {
        if let Some(reference) = &self.problem {
            return find_problem(host, contest, reference);
        }
        let beside = Loader(host).for_solution(self.file.as_deref());
        let stem =
            self.file.as_deref().and_then(|file| file.file_stem()?.to_str()).unwrap_or_default();
        let Some((listed, contest)) =
            contest.and_then(|contest| Some((contest.problem_called(stem)?, contest)))
        else {
            return beside;
        };
        // A few cases of one's own beside fool.c must not take the place of the contest's.
        let is_meant = |problem: &Problem| {
            problem.about.title.is_some()
                || is_problem(&problem.root)
                || listed.id.name != stem
                || !contest.is_running(now)
        };
        beside.ok().filter(is_meant).map_or_else(|| listed.load(host), Ok)
    }

    fn file(&self, host: &Host) -> Result<PathBuf> {
        let own = || {
            let here = Loader(host).for_solution(None).ok()?;
            Some(here.solution?.path()?.to_owned())
        };
        let missing = || Error::new("name the file to submit, as in `judge submit a.cpp`");
        self.file.clone().or_else(own).ok_or_else(missing)
    }
}

fn read_source(path: &Path) -> Result<Vec<u8>> {
    let file = path.metadata().at(path)?;
    match file.is_file() && file.len() <= LARGEST_SOURCE {
        true => std::fs::read(path).at(path),
        false => Err(Error::at(path, "is not a source file within the limit of 16 MiB")),
    }
}

fn receipt(submission: &RecordedSubmission, running: Option<&Contest>) -> Line {
    let RecordedSubmission { id, user, size, .. } = submission;
    let line =
        plain(format!("recorded as submission {id} by {} · {}", user.name(), count(*size, "byte")));
    let position = running.and_then(|contest| contest.position_of(&submission.problem_id()));
    match (&submission.contest, running, position) {
        (Some(name), ..) if submission.upsolving => {
            line.with(Tone::Plain, format!(" · upsolving {name}"))
        }
        (Some(name), Some(contest), Some(position)) => line.with(
            Tone::Plain,
            format!(" · {name} {}, {}", letter(position), contest.state(clock::now())),
        ),
        (_, Some(contest), _) => {
            line.with(Tone::Caution, format!(" · does not count in {}", contest.plan.name))
        }
        _ => line,
    }
}
