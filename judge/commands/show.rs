//! `judge show`.

use super::shared::current_contest;
use crate::app::{App, Status};
use judge::internal::contest::{ProblemId, clock, find_problem};
use judge::internal::error::{Error, Result};
use judge::internal::formats::Loader;
use judge::internal::statement;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A bundled problem's name, a path, or a letter in your contest [default: this folder]
    name: Option<PathBuf>,
    /// Show how to solve it, in place of the statement
    #[arg(long)]
    editorial: bool,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let contest = current_contest(app, host);
        let problem = match &self.name {
            Some(name) => find_problem(host, contest.as_ref(), name)?,
            None => Loader(host).for_solution(None).map_err(|error| {
                error.about("name a problem from `judge list`, as in `judge show scrabble`")
            })?,
        };
        let view = app.console.view;
        if !self.editorial {
            app.console.print(statement::draw(host, problem.whole(), view, &app.cancel)?);
            return Ok(Status::Passed);
        }
        let (id, now) = (ProblemId::of(host, &problem)?, clock::now());
        match contest
            .filter(|contest| contest.is_running(now) && contest.position_of(&id).is_some())
        {
            Some(contest) => Err(Error::new(format!(
                "the editorial of {} is hidden until the contest ends ({})",
                id.name,
                contest.state(now)
            ))),
            None => {
                app.console.print(statement::editorial(&problem, view)?);
                Ok(Status::Passed)
            }
        }
    }
}
