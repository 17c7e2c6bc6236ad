//! `judge contest`.

use super::shared::{StarterChoice, Who, suggestion};
use crate::app::{App, Status};
use crate::options::TextOrJson;
use clap::{Args, Subcommand, ValueEnum};
use judge::internal::contest::exchange::{self, Results, Target};
use judge::internal::contest::{self, ContestLog, RuleChoices, Scoring, User, clock};
use judge::internal::error::Result;
use judge::internal::report::columns::plain;
use judge::internal::report::{self, Line, json};
use judge::internal::text::count;
use judge::internal::workspace::new;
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
    #[command(flatten)]
    rules: ContestRules,
    #[command(flatten, next_help_heading = "Also make a folder for each problem")]
    starter: StarterChoice,
}

// What overrides the contest file. As a doc comment, this would replace each command's own help.
#[derive(Args, Clone)]
pub struct ContestRules {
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
}

impl From<ContestRules> for RuleChoices {
    fn from(rules: ContestRules) -> Self {
        Self {
            name: rules.name,
            duration_ms: rules.duration,
            scoring: rules.scoring.map(Into::into),
            penalty: rules.penalty,
        }
    }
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

impl Arguments {
    pub fn run(self, app: &App) -> Result<Status> {
        let default_action = Action::Status { who: Who::default(), format: TextOrJson::Text };
        match self.action.unwrap_or(default_action) {
            Action::Start(start) => start.run(app)?,
            Action::Status { who, format } => status(app, &who, format)?,
            Action::Standings { contest, scoring, format } => {
                let log = read_log(app, contest.as_deref())?;
                show_standings(app, &log, scoring.map(Into::into), format);
            }
            Action::End => show_standings(app, &contest::end(app.host()?)?, None, Format::Text),
            Action::Export { contest, output } => {
                export(app, read_log(app, contest.as_deref())?, output.as_deref())?;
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
        // A mistyped language must be found before the clock starts.
        let starter =
            if self.starter.is_given() { Some(self.starter.starter(host)?) } else { None };
        let contest = contest::start(host, &self.problems, &self.rules.into())?;
        let mut folder_count = 0;
        if let Some(starter) = &starter {
            for made in new::for_contest(host, &contest, starter, &app.cancel) {
                match made {
                    Ok(_) => folder_count += 1,
                    Err(error) => app.console.warn(&error.to_string()),
                }
            }
        }
        let mut lines = report::contest::status(&contest, &[], contest.start_ms);
        lines.push(Line::default());
        if folder_count > 0 {
            let folders = count(folder_count, "folder");
            lines.push(plain(format!("made {folders}, named after the problems")));
        }
        lines.push(suggestion("read", &["judge", "show", "A"]));
        if starter.is_none() {
            lines.push(suggestion("start", &["judge", "new", "A", "--lang", "cpp"]));
        }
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
        for merged in exchange::merge(app.host()?, &self.files, target, &renames)? {
            app.console.print([report::contest::merged(&merged)]);
            for name in merged.namesakes.iter().map(User::name) {
                app.console.warn(&format!(
                    "{name} has also submitted elsewhere; if these are two people, merge {} again with --rename {name}=NEW",
                    merged.path.display()
                ));
            }
        }
        Ok(())
    }
}

fn read_log(app: &App, name: Option<&str>) -> Result<ContestLog> {
    ContestLog::read(&app.config()?.data_folder, name)
}

fn status(app: &App, who: &Who, format: TextOrJson) -> Result<()> {
    let log = read_log(app, None)?;
    let user = who.user()?;
    let now = clock::now();
    match format {
        TextOrJson::Json => app.console.write(&report::contest::status_json(&log.contest, now)),
        TextOrJson::Text => {
            let standings = log.standings(None);
            app.console.print(report::contest::status(
                &log.contest,
                standings.cells_of(&user),
                now,
            ));
        }
    }
    Ok(())
}

fn show_standings(app: &App, log: &ContestLog, scoring: Option<Scoring>, format: Format) {
    let contest = &log.contest;
    let standings = &log.standings(scoring);
    let now = clock::now();
    match format {
        Format::Text => app.console.print(report::standings::text(contest, standings, now)),
        Format::Html => app.console.write(&report::standings::page(contest, standings, now)),
        Format::Json => {
            app.console.write(&report::contest::standings_json(contest, standings, now))
        }
    }
}

fn export(app: &App, log: ContestLog, output: Option<&Path>) -> Result<()> {
    let total = count(log.entries.len(), "submission");
    let text = json::to_text(&Results::of(&log.contest, log.entries));
    let Some(path) = output else {
        app.console.write(&text);
        return Ok(());
    };
    exchange::save(path, &text)?;
    let name = &log.contest.plan.name;
    app.console.print([plain(format!("wrote {total} of {name} to {}", path.display()))]);
    Ok(())
}

fn list(app: &App, format: TextOrJson) -> Result<()> {
    let contests = contest::all_contests(&app.config()?.data_folder)?;
    let now = clock::now();
    if format == TextOrJson::Json {
        app.console.write(&report::contest::list_json(&contests, now));
        return Ok(());
    }
    let mut lines = Vec::new();
    if !contests.is_empty() {
        lines.extend(report::contest::list(&contests, now));
        lines.push(Line::default());
    }
    for (name, _) in contest::BUNDLED {
        lines.push(suggestion("bundled", &["judge", "contest", "start", name]));
    }
    app.console.print(lines);
    Ok(())
}
