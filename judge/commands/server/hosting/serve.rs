//! `judge serve`.

use crate::app::{App, Status};
use crate::commands::contest::ContestRules;
use judge::internal::classroom::term::parse_deadline;
use judge::internal::contest::clock;
use judge::internal::error::{Context, Error, Result};
use judge::internal::report::{Line, Tone};
use judge::internal::server::{
    AccountFile, ContestRequest, Options, Prepared, Remark, Server, Start, Storage, WayIn,
};
use judge::internal::text::count;
use std::net::{SocketAddr, TcpListener};
use std::num::NonZeroU32;
use std::path::PathBuf;

const LABEL_WIDTH: usize = 13;

#[derive(clap::Args)]
pub struct Arguments {
    /// Problems, or one contest file, folder or zip, or a bundled contest such as advent-2013
    /// [default: the contests that the data holds]
    #[arg(value_name = "WHAT")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    rules: ContestRules,
    /// `now`, or such as "2026-03-01 17:00" [default: when the organiser presses Start]
    #[arg(long, value_name = "TIME", requires = "problems")]
    start: Option<Start>,
    /// Hide new results from the scoreboard for this long before the end [default: no freeze]
    #[arg(long, value_name = "DURATION", value_parser = clock::parse_length, requires = "problems")]
    freeze: Option<i64>,
    /// Serve an assignment that is due then, and is graded as by `judge check`
    #[arg(long, value_name = "TIME", value_parser = parse_deadline, requires = "problems")]
    #[arg(conflicts_with_all = ["duration", "scoring", "penalty", "freeze"])]
    deadline: Option<i64>,
    /// A CSV file with the columns username, password, role (admin, judge or team) and, if wanted, name
    #[arg(long, value_name = "FILE")]
    accounts: Option<PathBuf>,
    /// For other machines to connect, pass 0.0.0.0:8080
    #[arg(
        long,
        value_name = "ADDRESS:PORT",
        default_value = "127.0.0.1:8080",
        help_heading = "The server"
    )]
    listen: String,
    /// Keep everything in this folder, in SQLite [default: `server` in the judge's data folder]
    #[arg(long, value_name = "DIR", help_heading = "The server")]
    data: Option<PathBuf>,
    /// Keep everything in PostgreSQL, which several servers and workers can share [env: JUDGE_DATABASE]
    #[arg(long, value_name = "URL", conflicts_with = "data", help_heading = "The server")]
    database: Option<String>,
    /// Leave all judging to `judge worker`
    #[arg(long, help_heading = "The server")]
    no_workers: bool,
    /// Believe X-Forwarded-For and X-Forwarded-Proto, as a reverse proxy sets them
    #[arg(long, help_heading = "The server")]
    behind_proxy: bool,
    /// The most that a team may submit in a minute, and have waiting for a verdict
    #[arg(long, value_name = "N", default_value = "30", help_heading = "The server")]
    rate_limit: NonZeroU32,
}

impl Arguments {
    pub fn run(self, app: &App) -> Result<Status> {
        let console = &app.console;
        let config = app.config()?;
        let shared =
            if self.data.is_some() { None } else { super::database(self.database.as_deref())? };
        let folder = self.data.clone().unwrap_or_else(|| config.data_folder.join("server"));
        let place =
            if shared.is_some() { "PostgreSQL".into() } else { folder.display().to_string() };
        let accounts = self.accounts.as_deref().map(AccountFile::read).transpose()?;
        accounts.iter().flat_map(|file| &file.warning).for_each(|warning| console.warn(warning));
        let options = Options {
            submissions_a_minute: self.rate_limit.get(),
            is_behind_proxy: self.behind_proxy,
            has_workers: !self.no_workers,
            private_paths: self
                .accounts
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
        };
        let storage = shared.map_or(Storage::Folder(folder), Storage::Shared);
        let opened =
            Server::open(&config, storage, options, &app.cancel, &mut |text| console.warn(&text))?;
        let listener = TcpListener::bind(&self.listen).map_err(|error| {
            Error::new(format!(
                "cannot listen on {}: {error}; pass another --listen, such as 127.0.0.1:8081",
                self.listen
            ))
        })?;
        let address = listener.local_addr().doing("listen")?;

        let server = opened.server.clone();
        console.begin_progress(0);
        console.set_step("making the accounts");
        accounts.iter().try_for_each(|file| server.load_accounts(file))?;
        // Last, since it may start the clock.
        let prepared = self.prepare(app, &server)?;
        if let (Some(file), Some(prepared)) = (&accounts, &prepared) {
            server.enter_teams(file, &prepared.contest)?;
        }
        let way_in = server.way_in()?;
        console.end_progress();
        let workers = if self.no_workers { 0 } else { config.job_count() };
        let announce = || {
            let mut lines = heading(&server, prepared.as_ref());
            lines.extend(ways_in(address, prepared.as_ref(), &way_in));
            lines.push(row(
                "data",
                Line::new(Tone::Plain, format!("{place} · {}", count(workers, "worker"))),
            ));
            lines.extend([
                Line::default(),
                Line::new(Tone::Faint, advice(address, self.behind_proxy)),
            ]);
            console.print(lines);
        };
        opened.run(listener, announce, &|text| console.warn(text))?;
        Ok(Status::Passed)
    }

    fn prepare(&self, app: &App, server: &Server) -> Result<Option<Prepared>> {
        if self.problems.is_empty() {
            return Ok(None);
        }
        let request = ContestRequest {
            references: self.problems.clone(),
            rules: self.rules.clone().into(),
            start: self.start,
            freeze_ms: self.freeze,
            deadline_ms: self.deadline,
            is_uploaded: false,
        };
        let show = |remark| match remark {
            Remark::Working(step) => app.console.set_step(&step),
            Remark::Warning(text) => app.console.warn(&text),
        };
        server.prepare_contest(&request, &show).map(Some)
    }
}

fn row(label: &str, text: Line) -> Line {
    Line::new(Tone::Faint, format!("  {label}")).padded(LABEL_WIDTH).join(text)
}

fn heading(server: &Server, prepared: Option<&Prepared>) -> Vec<Line> {
    let line = match prepared {
        Some(Prepared { contest, is_new }) => {
            let resumed = if *is_new { "" } else { " · resumed" };
            Line::new(Tone::Strong, &contest.title)
                .with(Tone::Plain, format!(" · {}{resumed}", contest.state(clock::now())))
        }
        None => match &server.contest_titles()[..] {
            [] => Line::new(
                Tone::Plain,
                "There is no contest yet. Upload one, or name one, as in `judge serve advent-2013`.",
            ),
            titles => Line::new(Tone::Strong, titles.join(", ")),
        },
    };
    vec![line, Line::default()]
}

fn ways_in(address: SocketAddr, prepared: Option<&Prepared>, way_in: &WayIn) -> Vec<Line> {
    let strong = |text: &str| Line::new(Tone::Strong, text);
    let own = match address.ip().is_unspecified() {
        true => format!("http://localhost:{}", address.port()),
        false => format!("http://{address}"),
    };
    let mut lines = vec![row("address", strong(&own))];
    if address.ip().is_unspecified() {
        let others = judge::internal::os::network_address()
            .map(|ip| format!("http://{}", SocketAddr::new(ip, address.port())));
        lines.extend(others.map(|others| row("for others", strong(&others))));
    }
    if let Some(code) = prepared.and_then(|prepared| prepared.contest.join_code.as_ref()) {
        lines.push(row("join code", strong(code)));
    }
    lines.push(row("organiser", strong(&format!("{own}/enter/{}", way_in.link_token))));
    let account = match &way_in.password {
        Some(password) => {
            format!("works once; later, sign in as {} with {password}", way_in.username)
        }
        None => format!("works once; later, sign in as {}", way_in.username),
    };
    lines.push(row("", Line::new(Tone::Plain, account)));
    lines
}

fn advice(address: SocketAddr, is_behind_proxy: bool) -> String {
    let reach = match address.ip().is_loopback() {
        _ if is_behind_proxy => String::new(),
        true => format!(
            "Only this machine can connect; for others, add --listen 0.0.0.0:{}. ",
            address.port()
        ),
        false => {
            "Passwords cross the network unencrypted; on one that you do not trust, use HTTPS. "
                .into()
        }
    };
    format!("{reach}Ctrl-C stops.")
}
