//! `judge contest`.

use super::shared::{StarterChoice, Who, suggestion};
use crate::app::{App, Status};
use crate::options::TextOrJson;
use clap::{Args, Subcommand, ValueEnum};
use judge::internal::contest::exchange::{self, Merged, Results, Target};
use judge::internal::contest::history::{History, Writer};
use judge::internal::contest::standings::{Cell, Standings};
use judge::internal::contest::{self, Contest, Plan, Scoring, letter};
use judge::internal::contest::{User, clock};
use judge::internal::error::{Context, Error, Result};
use judge::internal::report::columns::Align::{Left, Right};
use judge::internal::report::columns::{self, plain};
use judge::internal::report::standings as table;
use judge::internal::report::{Line, Tone, json};
use judge::internal::text::count;
use judge::internal::workspace::new;
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Start the clock
    Start(Start),
    /// Show the time left, and how you are doing on each problem
    Status {
        #[command(flatten)]
        who: Who,
        /// The report on stdout
        #[arg(long, default_value = "text")]
        format: TextOrJson,
    },
    /// Rank the entrants, and total each problem
    Standings {
        /// Its name or number [default: the running one, or the newest]
        contest: Option<String>,
        /// Rank by other rules than the contest's
        #[arg(long, value_name = "RULES")]
        scoring: Option<Ranking>,
        /// The report on stdout
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// End the running contest now
    #[command(alias = "stop")]
    End,
    /// Write the results for a friend to merge; they hold no source
    Export {
        /// Its name or number [default: the running one, or the newest]
        contest: Option<String>,
        /// Write this file in place of stdout
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Add friends' exported results to your standings
    Merge(Merge),
    /// List the contests that you have sat, and the bundled ones
    List {
        /// The report on stdout
        #[arg(long, default_value = "text")]
        format: TextOrJson,
    },
}

#[derive(Args)]
struct Start {
    /// Problems, or one contest file, or a bundled contest such as advent-2013
    #[arg(required = true, value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Such as 90m or 1h30m [default: the contest file's, or 2h]
    #[arg(long, value_parser = clock::parse_length)]
    duration: Option<i64>,
    /// What the standings rank by [default: the contest file's, or icpc]
    #[arg(long, value_name = "RULES")]
    scoring: Option<Ranking>,
    /// What each rejected try costs under ICPC rules [default: the contest file's, or 20]
    #[arg(long, value_name = "MINUTES")]
    penalty: Option<u32>,
    /// What to call it [default: the contest file's name, or practice]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten, next_help_heading = "Also make a folder for each problem")]
    starter: StarterChoice,
}

#[derive(Args)]
struct Merge {
    /// Files from `judge contest export`
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The name or number of the contest that takes them [default: yours with the same problems]
    #[arg(long)]
    contest: Option<String>,
    /// If you have no contest with the same problems, keep them as a new one
    #[arg(long, conflicts_with = "contest")]
    new: bool,
    /// Give a user in the files another name; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_rename)]
    rename: Vec<(User, User)>,
}

#[derive(ValueEnum, Clone, Copy)]
enum Ranking {
    /// Problems solved, then minutes plus a penalty for each rejected try
    Icpc,
    /// Problems solved alone, with shared ranks
    Solved,
    /// The sum of each problem's best score
    Score,
    /// Problems solved, then the shortest accepted sources
    Golf,
}

impl From<Ranking> for Scoring {
    fn from(ranking: Ranking) -> Self {
        match ranking {
            Ranking::Icpc => Self::Icpc,
            Ranking::Solved => Self::Solved,
            Ranking::Score => Self::Score,
            Ranking::Golf => Self::Golf,
        }
    }
}

#[derive(ValueEnum, Clone, Copy)]
enum Format {
    Text,
    Json,
    Html,
}

fn parse_rename(text: &str) -> std::result::Result<(User, User), String> {
    let (old, new) = text.split_once('=').ok_or("it needs an = between the two names")?;
    Ok((old.parse()?, new.parse()?))
}

/// A contest in JSON.
#[derive(Serialize)]
struct Summary<'a> {
    id: i64,
    name: &'a str,
    title: &'a str,
    scoring: Scoring,
    penalty: u32,
    start: String,
    end: String,
    running: bool,
    seconds_left: i64,
    problems: Vec<&'a str>,
}

impl<'a> Summary<'a> {
    fn of(contest: &'a Contest, now: i64) -> Self {
        let plan = &contest.plan;
        Self {
            id: contest.id,
            name: &plan.name,
            title: &plan.title,
            scoring: plan.scoring,
            penalty: plan.penalty,
            start: clock::universal(contest.start_ms),
            end: clock::universal(contest.end_ms),
            running: contest.is_running(now),
            seconds_left: (contest.end_ms - now + 999).max(0) / 1000,
            problems: plan.problems.iter().map(|problem| problem.id.name.as_str()).collect(),
        }
    }
}

#[derive(Serialize)]
struct Document<'a> {
    contest: Summary<'a>,
    #[serde(flatten)]
    standings: &'a Standings,
}

impl Arguments {
    pub fn run(self, app: &App) -> Result<Status> {
        let status_only = Action::Status { who: Who { user: None }, format: TextOrJson::Text };
        match self.action.unwrap_or(status_only) {
            Action::Start(start) => start.run(app)?,
            Action::Status { who, format } => status(app, &who, format)?,
            Action::Standings { contest, scoring, format } => {
                let (history, contest) = open(app, contest.as_deref())?;
                let scoring = scoring.map_or(contest.plan.scoring, Into::into);
                show_standings(app, &history, &contest, scoring, format)?;
            }
            Action::End => {
                let history = writer(app)?;
                let contest = history.end_contest()?;
                show_standings(app, &history, &contest, contest.plan.scoring, Format::Text)?;
            }
            Action::Export { contest, output } => {
                export(app, contest.as_deref(), output.as_deref())?
            }
            Action::Merge(merge) => merge.run(app)?,
            Action::List { format } => list(app, format)?,
        }
        Ok(Status::Passed)
    }
}

impl Start {
    fn run(self, app: &App) -> Result<()> {
        let host = app.host()?;
        let mut plan = Plan::of(host, &self.problems)?;
        plan.duration_ms = self.duration.unwrap_or(plan.duration_ms);
        plan.scoring = self.scoring.map_or(plan.scoring, Into::into);
        plan.penalty = self.penalty.unwrap_or(plan.penalty);
        if let Some(name) = self.name {
            (plan.title, plan.name) = (name.clone(), name);
        }
        plan.validate().map_err(Error::new)?;
        let starter = self.starter.is_made().then(|| self.starter.starter(host)).transpose()?;
        let contest = writer(app)?.start_contest(plan)?;
        let mut lines = overview(&contest, &[], contest.start_ms);
        let mut folders = 0;
        for (listed, starter) in contest.plan.problems.iter().zip(starter.iter().cycle()) {
            let folder = &new::folder_for(&listed.id.name);
            let made = listed
                .load(host)
                .and_then(|problem| new::for_problem(host, &problem, folder, starter, &app.cancel));
            // The clock is running, so one folder that is in the way stops nothing.
            folders += made.map_err(|error| app.console.warn(&error.to_string())).map_or(0, |_| 1);
        }
        lines.push(Line::default());
        lines.extend((folders > 0).then(|| {
            plain(format!("made {}, named after the problems", count(folders, "folder")))
        }));
        lines.push(suggestion("read", &["judge", "show", "A"]));
        lines.extend(
            starter.is_none().then(|| suggestion("start", &["judge", "new", "A", "--lang", "cpp"])),
        );
        lines.push(suggestion("submit", &["judge", "submit", "FILE", "-p", "A"]));
        app.console.print(lines);
        Ok(())
    }
}

impl Merge {
    fn run(self, app: &App) -> Result<()> {
        let target = match &self.contest {
            Some(name) => Target::Called(name),
            None if self.new => Target::MatchingOrNew,
            None => Target::Matching,
        };
        let renames = self.rename.into_iter().collect();
        for merged in exchange::merge(&writer(app)?, &self.files, target, &renames)? {
            let Merged { path, contest, added, renamed, known, namesakes } = merged;
            let renamed = if renamed > 0 { format!(", {renamed} renamed") } else { String::new() };
            app.console.print([plain(format!(
                "{}: {} added to {} (contest {}), {known} known already{renamed}",
                path.display(),
                count(added, "submission"),
                contest.plan.name,
                contest.id,
            ))]);
            for name in namesakes.iter().map(User::name) {
                app.console.warn(&format!(
                    "{name} has also submitted elsewhere; if these are two people, merge {} again with --rename {name}=NEW",
                    path.display()
                ));
            }
        }
        Ok(())
    }
}

fn writer(app: &App) -> Result<Writer<'_>> {
    let host = app.host()?;
    Writer::open(&host.config.data_folder, &host.cache)
}

fn open(app: &App, name: Option<&str>) -> Result<(History, Contest)> {
    let none = || {
        Error::new("there is no contest yet; start one, as in `judge contest start advent-2013`")
    };
    let history = History::read(&app.config()?.data_folder)?.ok_or_else(none)?;
    let contest = match name {
        Some(name) => history.contest_called(name)?,
        None => history.current_contest(clock::now())?.ok_or_else(none)?,
    };
    Ok((history, contest))
}

fn status(app: &App, who: &Who, format: TextOrJson) -> Result<()> {
    let ((history, contest), user, now) = (open(app, None)?, who.user()?, clock::now());
    if format == TextOrJson::Json {
        app.console
            .write(&json::document(&BTreeMap::from([("contest", Summary::of(&contest, now))])));
        return Ok(());
    }
    let standings =
        Standings::of(&contest.plan, contest.plan.scoring, &history.attempts(&contest)?);
    let own = standings.rows.iter().find(|row| row.user == user);
    app.console.print(overview(&contest, own.map_or(&[], |row| &row.cells), now));
    Ok(())
}

/// The clock, and each problem with one user's `cells`.
fn overview(contest: &Contest, cells: &[Cell], now: i64) -> Vec<Line> {
    let row = |(position, problem): (usize, &contest::ContestProblem)| {
        let state = match cells.get(position) {
            Some(cell) if cell.solved => Line::new(Tone::Good, "solved"),
            Some(cell) if cell.upsolved => Line::new(Tone::Caution, "upsolved"),
            Some(cell) if cell.submissions > 0 => {
                Line::new(Tone::Bad, count(cell.submissions, "attempt"))
            }
            _ => Line::default(),
        };
        vec![Line::new(Tone::Strong, letter(position)), plain(&problem.id.name), state]
    };
    let rows = contest.plan.problems.iter().enumerate().map(row);
    let problems = columns::table(&[("", Left); 3], rows);
    table::heading(contest, contest.plan.scoring, now).into_iter().chain(problems).collect()
}

fn show_standings(
    app: &App,
    history: &History,
    contest: &Contest,
    scoring: Scoring,
    format: Format,
) -> Result<()> {
    let (standings, now) =
        (&Standings::of(&contest.plan, scoring, &history.attempts(contest)?), clock::now());
    match format {
        Format::Text => app.console.print(table::text(contest, standings, now)),
        Format::Html => app.console.write(&table::page(contest, standings, now)),
        Format::Json => app
            .console
            .write(&json::document(&Document { contest: Summary::of(contest, now), standings })),
    }
    Ok(())
}

fn export(app: &App, name: Option<&str>, output: Option<&Path>) -> Result<()> {
    let (history, contest) = open(app, name)?;
    let attempts = history.attempts(&contest)?;
    let total = count(attempts.len(), "submission");
    let text = json::to_text(&Results::of(&contest, attempts));
    let Some(path) = output else {
        app.console.write(&text);
        return Ok(());
    };
    if path.exists() && Results::read(path).is_err() {
        return Err(Error::at(
            path,
            "already exists and is not an earlier export, so it is left as it is",
        ));
    }
    let folder = Path::new(".").join(path).with_file_name("");
    let mut file = tempfile::Builder::new()
        .make_in(folder, |path| std::fs::File::create_new(path))
        .at(path)?;
    file.write_all(text.as_bytes()).at(path)?;
    file.persist(path).at(path)?;
    app.console.print([plain(format!(
        "wrote {total} of {} to {}",
        contest.plan.name,
        path.display()
    ))]);
    Ok(())
}

fn list(app: &App, format: TextOrJson) -> Result<()> {
    let history = History::read(&app.config()?.data_folder)?;
    let mut contests = history.map(|history| history.contests()).transpose()?.unwrap_or_default();
    contests.reverse();
    let now = clock::now();
    if format == TextOrJson::Json {
        let summaries: Vec<Summary> =
            contests.iter().map(|contest| Summary::of(contest, now)).collect();
        app.console.write(&json::document(&BTreeMap::from([("contests", summaries)])));
        return Ok(());
    }
    let row = |contest: &Contest| {
        let Plan { name, problems, scoring, .. } = &contest.plan;
        vec![
            plain(contest.id),
            Line::new(Tone::Strong, name),
            plain(problems.len()),
            plain(scoring.name()),
            plain(contest.state(now)),
        ]
    };
    if !contests.is_empty() {
        let headings = [
            ("id", Right),
            ("contest", Left),
            ("problems", Right),
            ("scoring", Left),
            ("clock", Left),
        ];
        app.console.print(
            columns::table(&headings, contests.iter().map(row))
                .into_iter()
                .chain([Line::default()]),
        );
    }
    app.console.print(
        contest::BUNDLED
            .iter()
            .map(|(name, _)| suggestion("bundled", &["judge", "contest", "start", name])),
    );
    Ok(())
}
