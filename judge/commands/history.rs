//! `judge history`.

use super::shared::{Who, suggestion};
use crate::app::{App, Status};
use crate::options::TextOrJson;
use judge::Run;
use judge::internal::contest::clock;
use judge::internal::contest::history::{Filter, History, RecordedSubmission};
use judge::internal::error::{Context, Error, Result};
use judge::internal::report::columns::Align::{Left, Right};
use judge::internal::report::columns::{self, plain};
use judge::internal::report::standings::rounded_score;
use judge::internal::report::{Line, Tone, json, memory, time};
use judge::internal::text::{clean_reader, count, visible_lines};
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Read, Write};

const DEFAULT_ROWS: u32 = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Show this submission's source and report
    #[arg(conflicts_with_all = ["problem", "limit"])]
    id: Option<i64>,
    /// Print only its source, byte for byte
    #[arg(long, requires = "id", conflicts_with = "format")]
    source: bool,
    /// Every user's attempts
    #[arg(long, conflicts_with = "user")]
    all: bool,
    #[command(flatten)]
    who: Who,
    /// Only attempts at the problem of this name
    #[arg(short, long, value_name = "NAME")]
    problem: Option<String>,
    /// Only the latest N; 0 for all [default: 20 in text, all in JSON]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<u32>,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

#[derive(serde::Serialize)]
struct Detailed<'a> {
    submissions: [&'a RecordedSubmission; 1],
    runs: [&'a Run; 1],
    source: &'a str,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let history = History::read(&app.config()?.data_folder)?;
        match (self.id, history) {
            (Some(id), Some(history)) => self.show(app, &history, id)?,
            (Some(id), None) => return Err(Error::new(format!("there is no submission {id}"))),
            (None, history) => self.list(app, history.as_ref())?,
        }
        Ok(Status::Passed)
    }

    fn list(&self, app: &App, history: Option<&History>) -> Result<()> {
        let is_text = self.format == TextOrJson::Text;
        let user = (!self.all).then(|| self.who.user()).transpose()?;
        let limit = self.limit.or(is_text.then_some(DEFAULT_ROWS)).filter(|&limit| limit > 0);
        let filter = Filter {
            id: None,
            user: user.as_ref(),
            problem: self.problem.as_deref(),
            // One more tells whether any are left out.
            limit: limit.map(|limit| limit.saturating_add(1)),
        };
        let found =
            history.map(|history| history.submissions(&filter)).transpose()?.unwrap_or_default();
        let is_cut = limit.is_some_and(|limit| found.len() > limit as usize);
        let shown = &found[usize::from(is_cut)..];
        if !is_text {
            app.console.write(&json::document(&BTreeMap::from([("submissions", shown)])));
            return Ok(());
        }
        let Some(last) = shown.last() else {
            let whose = user.map_or(String::new(), |user| {
                format!(" by {}; --all shows everyone's", user.name())
            });
            app.console.print([plain(format!("no submissions{whose}"))]);
            return Ok(());
        };
        let mut lines = table(shown, self.all);
        lines.push(Line::default());
        lines.extend(is_cut.then(|| {
            Line::new(Tone::Faint, format!("the latest {}; -n 0 shows all", shown.len()))
        }));
        lines.push(suggestion("source and report", &["judge", "history", &last.id.to_string()]));
        app.console.print(lines);
        Ok(())
    }

    fn show(&self, app: &App, history: &History, id: i64) -> Result<()> {
        let submission = history.submission(id)?;
        let (source, mut report) = history.details(id)?;
        if self.source && !io::stdout().is_terminal() {
            let mut stdout = io::stdout();
            return stdout
                .write_all(&source)
                .and_then(|()| stdout.flush())
                .doing("write the source");
        }
        let running = history.running_contest(clock::now())?;
        if running.is_some_and(|contest| contest.position_of(&submission.problem_id()).is_some()) {
            report.redact();
        }
        if self.format == TextOrJson::Json {
            let source = &String::from_utf8_lossy(&source);
            app.console.write(&json::document(&Detailed {
                submissions: [&submission],
                runs: [&report.run],
                source,
            }));
            return Ok(());
        }
        let mut text = Vec::new();
        let _ = clean_reader(&source[..]).read_to_end(&mut text);
        let text = visible_lines(&text);
        if self.source {
            app.console.print(text.lines().map(plain));
            return Ok(());
        }
        let digits = text.lines().count().to_string().len();
        let numbered = |(number, line)| {
            Line::new(Tone::Faint, format!("  {number:>digits$} │ ")).with(Tone::Plain, line)
        };
        let mut lines = vec![title(&submission), Line::default()];
        lines.extend((1..).zip(text.lines()).map(numbered));
        lines.push(Line::default());
        lines.extend(report.draw(app.console.view));
        app.console.print(lines);
        Ok(())
    }
}

fn title(submission: &RecordedSubmission) -> Line {
    let mut facts = vec![clock::local(submission.submitted_ms), count(submission.size, "byte")];
    facts.extend(contest_note(submission));
    Line::new(Tone::Strong, format!("submission {}", submission.id))
        .with(Tone::Plain, format!(" by {} · {}", submission.user.name(), facts.join(" · ")))
}

fn contest_note(submission: &RecordedSubmission) -> Option<String> {
    let name = submission.contest.as_ref()?;
    Some(if submission.upsolving { format!("{name}, upsolving") } else { name.clone() })
}

fn table(submissions: &[RecordedSubmission], shows_user: bool) -> Vec<Line> {
    let mut headings = vec![("id", Right), ("when", Left)];
    headings.extend(shows_user.then_some(("user", Left)));
    headings.extend([
        ("problem", Left),
        ("verdict", Left),
        ("time", Right),
        ("memory", Right),
        ("bytes", Right),
        ("lang", Left),
    ]);
    headings.extend(
        submissions.iter().any(|found| found.contest.is_some()).then_some(("contest", Left)),
    );
    let row = |submission: &RecordedSubmission| {
        let score =
            submission.score.map_or(String::new(), |score| format!(" {}", rounded_score(score)));
        let figure =
            |text: String| if submission.cases > 0 { plain(text) } else { Line::default() };
        let mut cells = vec![
            plain(submission.id),
            Line::new(Tone::Faint, clock::local(submission.submitted_ms)),
        ];
        cells.extend(shows_user.then(|| plain(submission.user.name())));
        cells.extend([
            plain(&submission.problem),
            Line::new(Tone::of(submission.verdict), format!("{}{score}", submission.verdict)),
            figure(time(submission.cpu_ms)),
            figure(memory(submission.memory_kib as u64)),
            plain(submission.size),
            plain(&submission.language),
        ]);
        cells.extend(contest_note(submission).map(plain));
        cells
    };
    columns::table(&headings, submissions.iter().map(row))
}
