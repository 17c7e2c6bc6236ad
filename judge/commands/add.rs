//! `judge add`.

use super::subject::{solution_called, solution_for_letter};
use crate::app::{App, Status};
use judge::internal::error::{Context, Error, Result};
use judge::internal::formats::{Loader, is_problem};
use judge::internal::os::files::open_without_waiting;
use judge::internal::os::poll::{self, AsSource, Interest};
use judge::internal::os::terminal::{END_OF_INPUT_KEYS, unbuffered_stdin};
use judge::internal::report::columns::plain;
use judge::internal::report::{Line, Tone};
use judge::internal::workspace::add::{self, NewCase, Owner};
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

const LARGEST_CASE: usize = 256 << 20;
const CTRL_C_DELAY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(
    after_help = "With no input given, it is read from stdin. A terminal is asked for the answer too."
)]
pub struct Arguments {
    /// A file with the input
    #[arg(conflicts_with = "input")]
    input_file: Option<PathBuf>,
    /// A file with the right output
    #[arg(conflicts_with = "answer")]
    answer_file: Option<PathBuf>,
    /// The input itself
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    /// The right output itself; a case without one is run and shown, but not checked
    #[arg(short, long, visible_alias = "output", value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// Call the case user-NAME [default: the next free number]
    #[arg(long)]
    name: Option<String>,
    /// The folder to add it to [default: this one]
    #[arg(short, long, value_name = "FOLDER")]
    problem: Option<PathBuf>,
    /// The case belongs to this solution, and does not reach the others in its folder
    #[arg(long = "for", value_name = "SOLUTION", conflicts_with = "problem")]
    solution: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let solution = match (&self.solution, &self.problem) {
            (Some(name), _) => Some(solution_called(app, host, name)?),
            (None, Some(name)) => solution_for_letter(app, host, name)?,
            (None, None) => None,
        };
        let owner = match &solution {
            Some(path) => Owner::Solution(path),
            None => Owner::Folder(self.problem.as_deref()),
        };
        // A mistake is reported before anything is typed.
        add::open(host, owner)?;
        let mut answer = given(app, &self.answer, &self.answer_file)?;
        let input = match given(app, &self.input, &self.input_file)? {
            Some(input) => input,
            None => {
                let input = ask(
                    app,
                    &format!("Type the input, then {END_OF_INPUT_KEYS} on a line of its own:"),
                )?;
                if answer.is_none() && io::stdin().is_terminal() {
                    let typed = ask(
                        app,
                        &format!("Type the right output, or nothing, then {END_OF_INPUT_KEYS}:"),
                    )?;
                    answer = Some(typed).filter(|typed| !typed.is_empty());
                }
                input
            }
        };
        let case = NewCase { name: self.name.as_deref(), input: &input, answer: answer.as_deref() };
        let files = add::add(host, owner, case)?;
        let names: Vec<String> = files.iter().map(|path| path.display().to_string()).collect();
        let note = if answer.is_none() {
            "; with no answer, its output is shown but not checked"
        } else {
            ""
        };
        app.console.print([plain(format!("added {}{note}", names.join(" and ")))]);
        let folder = self.problem.as_deref().unwrap_or(Path::new(""));
        if solution.is_none()
            && !is_problem(folder)
            && Loader(host).solutions_in(folder).is_ok_and(|solutions| solutions.len() > 1)
        {
            let text = "every solution here runs it; --for SOLUTION adds a case to one alone";
            app.console.remark([Line::new(Tone::Faint, text)]);
        }
        Ok(Status::Passed)
    }
}

fn given(app: &App, text: &Option<String>, file: &Option<PathBuf>) -> Result<Option<Vec<u8>>> {
    match (text, file) {
        (Some(text), _) if text.is_empty() || text.ends_with('\n') => Ok(Some(text.clone().into())),
        (Some(text), _) => Ok(Some(format!("{text}\n").into())),
        (None, Some(path)) if path == Path::new("-") => {
            ask(app, &format!("Type it, then {END_OF_INPUT_KEYS}:")).map(Some)
        }
        (None, Some(path)) => read_all(app, open_without_waiting(path).at(path)?, path).map(Some),
        (None, None) => Ok(None),
    }
}

fn ask(app: &App, prompt: &str) -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        app.console.remark([Line::new(Tone::Strong, prompt)]);
    }
    let stdin = unbuffered_stdin().doing("read stdin")?;
    read_all(app, stdin, Path::new("stdin"))
}

/// Ctrl-C ends the wait for a terminal or a pipe.
fn read_all(app: &App, mut file: File, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut buffer = [0; 1 << 16];
    while bytes.len() <= LARGEST_CASE {
        let sources = std::iter::once(file.as_source()).chain(app.cancel.sources());
        let is_ready = poll::wait(sources.map(Interest::Read), None).at(name)?[0];
        app.cancel.check()?;
        if is_ready {
            let length = file.read(&mut buffer).at(name)?;
            if length == 0 {
                // On Windows, Ctrl-C looks like the end of the input until its handler has run.
                if cfg!(windows) && file.is_terminal() && app.cancel.wait_for(CTRL_C_DELAY) {
                    return Err(Error::interrupted());
                }
                return Ok(bytes);
            }
            bytes.extend(&buffer[..length]);
        }
    }
    Err(Error::at(name, "is larger than the limit of 256 MiB"))
}
