//! `judge show`.

use super::shared::current_contest;
use crate::app::{App, Status};
use judge::internal::contest::find_problem;
use judge::internal::error::Result;
use judge::internal::formats::Loader;
use judge::internal::report::statement::{document, draw};
use judge::internal::statement::{self, Statement};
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
        if self.editorial {
            app.console.print(document(&statement::editorial(host, &problem)?, view));
        } else {
            app.console.print(draw(&Statement::of(host, &problem, &app.cancel)?, view));
        }
        Ok(Status::Passed)
    }
}
