//! `judge show`.

use super::shared::named_problem;
use crate::app::{App, Status};
use judge::internal::contest::hides_topics;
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
        let mut problem = match &self.name {
            Some(name) => named_problem(app, host, name)?,
            None => Loader(host).for_solution(None).map_err(|error| {
                error.about("name a problem from `judge list`, as in `judge show scrabble`")
            })?,
        };
        if hides_topics(host, &problem) {
            problem.about.topics.clear();
            problem.base.iter_mut().for_each(|base| base.about.topics.clear());
        }
        let view = app.console.view;
        if self.editorial {
            app.console.print(document(&statement::editorial(host, &problem)?, view));
        } else {
            app.console.print(draw(&Statement::of(host, &problem, &app.cancel)?, view));
        }
        Ok(Status::Passed)
    }
}
