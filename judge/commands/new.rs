//! `judge new`.

use super::shared::{StarterChoice, named_problem, suggestion};
use crate::app::{App, Status};
use judge::internal::error::{Error, Result};
use judge::internal::report::columns::plain;
use judge::internal::report::{Line, Tone};
use judge::internal::text::pasteable_line;
use judge::internal::workspace::new;
use judge::internal::workspace::scaffold::{self, Jury};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem to start on: a bundled problem's name, a path, or a letter in your contest
    #[arg(required_unless_present = "problem")]
    name: Option<PathBuf>,
    #[command(flatten)]
    starter: StarterChoice,
    /// The folder to make [default: the problem's name]
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
    /// NAME is a problem from elsewhere: make its folder with only a starter file
    #[arg(long, conflicts_with = "into")]
    blank: bool,
    /// Write a small, complete problem to edit, in --lang cpp, python or rust (the default); it goes under ./problems if that exists
    #[arg(long, value_name = "NAME", conflicts_with_all = ["name", "template", "into", "blank"])]
    problem: Option<PathBuf>,
    /// Give that problem a checker to edit; it may be one that exists
    #[arg(long, requires = "problem", conflicts_with_all = ["name", "interactor"])]
    checker: bool,
    /// The same, for an interactor
    #[arg(long, requires = "problem", conflicts_with = "name")]
    interactor: bool,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        match (&self.problem, &self.name) {
            (Some(name), _) => self.new_problem(app, name)?,
            (None, name) => self.start(app, name.as_deref().unwrap_or(Path::new("")))?,
        }
        Ok(Status::Passed)
    }

    fn start(&self, app: &App, name: &Path) -> Result<()> {
        let host = app.host()?;
        let starter = self.starter.starter(host)?;
        let (folder, files) = if self.blank {
            (name.to_owned(), new::blank(name, &starter)?)
        } else {
            let found = named_problem(app, host, name);
            let problem = found.map_err(|error| {
                if name.exists() {
                    return error;
                }
                Error::new(format!("{error}; --blank makes a folder for a problem from elsewhere"))
            })?;
            let folder = self.into.clone().unwrap_or_else(|| new::folder_for(&problem.name));
            let files = new::for_problem(host, &problem, &folder, &starter, &app.cancel)?;
            (folder, files)
        };
        let mut lines = vec![plain("made")];
        lines.extend(files.iter().map(|file| plain(format!("  {}", file.display()))));
        let shown = Path::new(if folder.to_string_lossy().starts_with('-') { "." } else { "" })
            .join(folder);
        let test = format!(", edit {}, then ", starter.file_name);
        lines.push(
            suggestion("next", &["cd", &shown.to_string_lossy()])
                .with(Tone::Plain, test)
                .with(Tone::Strong, if self.blank { "judge add" } else { "judge test" }),
        );
        app.console.print(lines);
        Ok(())
    }

    fn new_problem(&self, app: &App, name: &Path) -> Result<()> {
        let language = match &self.starter.lang {
            Some(name) => Some(&*app.host()?.languages.named(name)?.id),
            None => None,
        };
        let jury =
            self.checker.then_some(Jury::Checker).or(self.interactor.then_some(Jury::Interactor));
        let (folder, added) = scaffold::new_problem(name, language, jury)?;
        let next = pasteable_line(&["judge", "verify", &folder.display().to_string()]);
        let made = format!("made {}; check it with: ", added.unwrap_or(folder).display());
        app.console.print([Line::new(Tone::Plain, made).with(Tone::Strong, next)]);
        Ok(())
    }
}
