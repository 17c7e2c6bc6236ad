//! `judge show`.

use super::shared::named_problem;
use crate::app::{App, Status};
use judge::internal::contest::{Plan, hides_topics};
use judge::internal::engine::Session;
use judge::internal::error::{Context, Error, Result};
use judge::internal::formats::Loader;
use judge::internal::host::Host;
use judge::internal::model::TimeSource;
use judge::internal::report::html::statement as html;
use judge::internal::report::{Line, statement as terminal};
use judge::internal::statement::{self, Statement, Text};
use judge::{Problem, Settings};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// A bundled problem's name, a path, a letter in your contest, or a whole contest [default: this folder]
    name: Option<PathBuf>,
    /// Show how to solve it, in place of the statement
    #[arg(long)]
    editorial: bool,
    /// `html` is one offline page; for a contest, a booklet to print
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write the page to this file, in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Html,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let place = self.name.as_deref().unwrap_or(Path::new("."));
        let is_contest = Plan::is_contest(host, place) && (self.name.is_some() || self.is_page());
        let mut title = None;
        let problems = if is_contest {
            let plan = Plan::for_reading(host, &[place.to_owned()])?;
            title = Some(plan.title);
            plan.problems.iter().map(|listed| listed.load(host)).collect::<Result<_>>()?
        } else {
            vec![self.problem(app, host)?]
        };
        if self.editorial && is_contest {
            return Err(Error::at(place, "is a contest; --editorial takes one problem"));
        }
        if !self.is_page() {
            return self.print(app, host, problems);
        }
        let page = self.page(app, host, title, &problems)?;
        match &self.output {
            Some(path) => std::fs::write(path, page).at(path)?,
            None => app.console.write(&page),
        }
        Ok(Status::Passed)
    }

    fn is_page(&self) -> bool {
        self.format == Format::Html || self.output.is_some()
    }

    fn problem(&self, app: &App, host: &Host) -> Result<Problem> {
        match &self.name {
            Some(name) => named_problem(app, host, name),
            None => Loader(host).for_solution(None).map_err(|error| {
                error.about("name a problem from `judge list`, as in `judge show scrabble`")
            }),
        }
    }

    fn print(&self, app: &App, host: &Host, problems: Vec<Problem>) -> Result<Status> {
        let view = app.console.view;
        for (index, mut problem) in problems.into_iter().enumerate() {
            if hides_topics(host, &problem) {
                problem.about.topics.clear();
                problem.base.iter_mut().for_each(|base| base.about.topics.clear());
            }
            if index > 0 {
                app.console.print([Line::default()]);
            }
            if self.editorial {
                app.console.print(terminal::text(&statement::editorial(host, &problem)?, view));
            } else {
                app.console
                    .print(terminal::draw(&Statement::of(host, &problem, &app.cancel)?, view));
            }
        }
        Ok(Status::Passed)
    }

    /// With a `contest` title, a booklet.
    fn page(
        &self,
        app: &App,
        host: &Host,
        contest: Option<String>,
        problems: &[Problem],
    ) -> Result<String> {
        let mut statements = Vec::new();
        for problem in problems {
            let session =
                Session::untimed(host, problem.whole(), &Settings::default(), &app.cancel)?;
            if self.editorial {
                let mut editorial = statement::editorial(host, problem)?;
                editorial.embed_files(&session.builder)?;
                warn_of_gaps(app, problem, Some(&editorial));
                return Ok(html::editorial_page(&problem.name, &editorial));
            }
            if session.settings.time_source == TimeSource::Pending {
                let name = &problem.name;
                app.console.warn(&format!("{name} stores no time limit; `judge verify` infers one, which the page then shows"));
            }
            let statement = Statement::for_page(&session)?;
            warn_of_gaps(app, problem, statement.text.as_ref());
            statements.push(statement);
        }
        Ok(match contest {
            Some(title) => html::booklet(&title, &statements),
            None => statements.iter().map(html::problem_page).collect(),
        })
    }
}

fn warn_of_gaps(app: &App, problem: &Problem, text: Option<&Text>) {
    let name = &problem.name;
    match text {
        Some(text) => {
            text.warnings.iter().for_each(|gap| app.console.warn(&format!("{name}: {gap}")))
        }
        None => app.console.warn(&format!("{name} has no statement")),
    }
}
