//! `judge login`, `judge logout`, `judge fetch` and `judge submit --server`.

use crate::app::{App, Status};
use crate::commands::shared::{StarterChoice, suggestion};
use crate::options::TextOrJson;
use judge::internal::error::{Context, Error, Result};
use judge::internal::os::terminal;
use judge::internal::remote::{self, Report, SubmitRequest};
use judge::internal::report::columns::plain;
use judge::internal::report::{Line, Tone, json};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "The username and the password are asked for, or read as lines from stdin.")]
pub struct Login {
    /// The server's address, such as http://192.168.1.5:8080
    #[arg(value_name = "URL")]
    address: String,
    /// Your username there
    #[arg(long, visible_alias = "user", alias = "as", value_name = "NAME")]
    username: Option<String>,
}

impl Login {
    pub fn run(self, app: &App) -> Result<Status> {
        let (address, in_address) = remote::split_address(&self.address);
        let mut given = in_address.iter().flat_map(|text| text.splitn(2, ':')).map(String::from);
        let ask = |question: &str, is_secret| {
            let answer = terminal::ask(question, is_secret, || app.cancel.is_cancelled())
                .doing("read the answer")?;
            app.cancel.check()?;
            answer.ok_or_else(|| Error::new(format!("no {} was given", question.to_lowercase())))
        };
        let username = given.next().or(self.username).map_or_else(|| ask("Username", false), Ok)?;
        let password = given.next().map_or_else(|| ask("Password", true), Ok)?;
        let login =
            remote::log_in(&app.config()?, &address, username.trim(), &password, &app.cancel)?;
        app.console.print([
            plain(format!("signed in to {} as {}", login.address, login.username)),
            suggestion("get the problems", &["judge", "fetch"]),
            suggestion("submit", &["judge", "submit", "--server", "FILE", "-p", "A"]),
        ]);
        Ok(Status::Passed)
    }
}

pub fn log_out(app: &App) -> Result<Status> {
    let login = remote::log_out(&app.config()?, &app.cancel)?;
    app.console.print([plain(format!("signed out of {}", login.address))]);
    Ok(Status::Passed)
}

#[derive(clap::Args)]
pub struct Fetch {
    /// The contest's id on the server [default: the one that is running, or the newest]
    #[arg(long, value_name = "ID")]
    contest: Option<String>,
    /// Make the folders in this one [default: the current folder]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    #[command(flatten)]
    starter: StarterChoice,
}

impl Fetch {
    pub fn run(self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let starter = self.starter.starter(host)?;
        let login = remote::Login::read(&host.config)?;
        let parent = self.into.unwrap_or_default();
        let (contest, outcomes) = remote::fetch_problems(
            &login,
            self.contest.as_deref(),
            &parent,
            &starter,
            &app.cancel,
        )?;
        app.console.print([Line::new(Tone::Strong, &contest.name)]);
        let mut status = Status::Passed;
        for outcome in outcomes {
            match outcome {
                Ok(fetched) => {
                    let remark = if fetched.is_new {
                        fetched.problem.name
                    } else {
                        "is there already".into()
                    };
                    let folder = Line::new(Tone::Strong, format!("{}/", fetched.folder.display()));
                    app.console.print([plain(format!("  {}  ", fetched.problem.label))
                        .join(folder)
                        .with(Tone::Faint, format!("  {remark}"))]);
                }
                Err(error) => {
                    app.console.error(&error.to_string());
                    status = Status::Unjudged;
                }
            }
        }
        app.console.print([
            suggestion("test on every save", &["judge", "watch"]),
            suggestion("submit, from a problem's folder", &["judge", "submit", "--server"]),
        ]);
        Ok(status)
    }
}

#[derive(serde::Serialize)]
struct Document<'a> {
    submission: &'a str,
    contest: &'a str,
    problem: &'a str,
    verdict: judge::Verdict,
    score: Option<f64>,
    page: &'a str,
}

pub fn submit(app: &App, request: &SubmitRequest, format: TextOrJson) -> Result<Status> {
    let console = &app.console;
    let sent = remote::send(app.host()?, request, &app.cancel)?;
    if format == TextOrJson::Text {
        let what = Line::new(Tone::Strong, sent.file_names.join(", ")).clipped(60);
        let problem = format!("{}. {}", sent.problem.label, sent.problem.name);
        console.print([
            plain("sent ").join(what).with(Tone::Plain, " for ").with(Tone::Strong, problem),
            Line::new(Tone::Faint, &sent.page),
        ]);
    }
    console.begin_progress(0);
    console.set_step("waiting for the verdict");
    let report = remote::await_report(&sent)?;
    console.end_progress();
    let verdict = report.verdict();
    if format == TextOrJson::Json {
        let (contest, problem) = (&sent.contest.id, &sent.problem.id);
        let document = Document {
            submission: &sent.id,
            contest,
            problem,
            verdict,
            score: report.score(),
            page: &sent.page,
        };
        console.write(&json::document(&document));
        return Ok(Status::of(verdict));
    }
    // The checks end with a summary of their own.
    let summary =
        if matches!(report, Report::Checks { .. }) { Vec::new() } else { vec![report.summary()] };
    for paragraph in
        [report.details(console.view), summary].into_iter().filter(|lines| !lines.is_empty())
    {
        console.print([Line::default()].into_iter().chain(paragraph));
    }
    Ok(Status::of(verdict))
}
