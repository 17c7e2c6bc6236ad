//! Drives the screen. The keyboard, the tester, the importer and a task each have a thread, and
//! only this one draws.

use super::task::RunningTask;
use super::terminal::Terminal;
use super::tester::Tester;
use super::{Arguments, Scope};
use crate::app::{App, Status};
use judge::internal::cancel::Cancel;
use judge::internal::error::{Context, Error, Result};
use judge::internal::formats::is_problem;
use judge::internal::host::Host;
use judge::internal::os::spawn_scoped;
use judge::internal::report::{Line, Tone};
use judge::internal::screen::{Board, Request, Task, Update};
use judge::internal::workspace::add::{self, NewCase, Owner};
use judge::internal::workspace::hooks;
use judge::internal::workspace::listen::{self, Arrival, Listener};
use judge::internal::workspace::starter::Starter;
use judge::{Problem, Program};
use ratatui::crossterm::event::{self, Event};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};

const STARTING: &str = "start a thread";

enum Message {
    Input(Event),
    Update(Update),
    /// A signal came, or a thread cannot go on.
    Ended(Error),
}

/// Where the other threads leave news for the screen.
#[derive(Clone)]
pub struct Postbox(Sender<Message>);

impl Postbox {
    /// News that comes after the screen has closed is of no use to anyone.
    pub fn post(&self, update: Update) {
        let _ = self.0.send(Message::Update(update));
    }

    fn end_if_failed(&self, outcome: Result<()>) {
        let _ = outcome.map_err(|error| self.0.send(Message::Ended(error)));
    }
}

pub fn run(
    app: &App,
    arguments: &Arguments,
    scope: &Scope,
    listener: Option<Listener>,
) -> Result<Status> {
    let host = app.host()?;
    let (sender, messages) = mpsc::channel();
    let postbox = &Postbox(sender);
    let tester = &Tester::new(app, arguments, scope, postbox.clone());
    let mut board = Board::default();
    board.is_debug = arguments.subject.debug;
    board.is_side_by_side = app.global.is_side_by_side();
    let mut importer = None;
    if let (Some(listener), Scope::Round(folder)) = (listener, scope) {
        board.address = Some(listener.address()?.to_string());
        let starter = Starter::choose(host, arguments.subject.lang.as_deref(), None)?;
        importer = Some(Importer { host, listener, folder, starter });
    }
    let closing = &app.cancel.child()?;
    std::thread::scope(|threads| {
        let drive = || {
            let testing = || postbox.end_if_failed(tester.run(host, closing));
            spawn_scoped(threads, testing).doing(STARTING)?;
            // The tester may take a moment to stop, and a signal should free the terminal at once.
            let waiting = || postbox.end_if_failed(closing.wait().and_then(|()| closing.check()));
            spawn_scoped(threads, waiting).doing(STARTING)?;
            if let Some(importer) = &importer {
                let importing = || postbox.end_if_failed(importer.run(postbox, closing));
                spawn_scoped(threads, importing).doing(STARTING)?;
            }
            let terminal = Terminal::open(app.console.colours_stdout)?;
            relay_input(postbox.clone())?;
            Driver { app, arguments, tester, postbox, board, terminal, task: None }.run(&messages)
        };
        let outcome = drive();
        closing.cancel();
        outcome
    })
}

/// Its thread is left waiting for a key when the judge exits.
fn relay_input(postbox: Postbox) -> Result<()> {
    let relay = move || -> Result<()> {
        loop {
            let event = event::read().doing("read the keyboard");
            let message = event.map_or_else(Message::Ended, Message::Input);
            let is_last = matches!(message, Message::Ended(_));
            if postbox.0.send(message).is_err() || is_last {
                return Ok(());
            }
        }
    };
    std::thread::Builder::new().spawn(relay).map(drop).doing(STARTING)
}

struct Importer<'a> {
    host: &'a Host,
    listener: Listener,
    folder: &'a Path,
    starter: Starter,
}

impl Importer<'_> {
    /// The tester finds the new folders, as it would any others.
    fn run(&self, postbox: &Postbox, cancel: &Cancel) -> Result<()> {
        self.listener.serve(cancel, &mut |arrival| {
            let notice = self
                .import(arrival)
                .unwrap_or_else(|error| Line::new(Tone::Bad, error.to_string()));
            postbox.post(Update::Notice(notice));
            ControlFlow::Continue(())
        })
    }

    fn import(&self, arrival: Arrival) -> Result<Line> {
        let task = arrival.map_err(|cause| Error::new(format!("refused a request: {cause}")))?;
        let pattern = self.host.config.import_path.as_deref().unwrap_or(listen::SHORT_PATH);
        let imported = listen::import(&task, self.folder, Some(pattern), &self.starter)?;
        hooks::open_imported(&self.host.config, &imported.solution)?;
        let state = if imported.is_new { "is imported" } else { "is there already" };
        let line = Line::new(Tone::Plain, format!("{} {state}  ", imported.solution.display()));
        Ok(line.with(Tone::Caution, imported.warnings.join("; ")))
    }
}

struct Driver<'a> {
    app: &'a App,
    arguments: &'a Arguments,
    tester: &'a Tester<'a>,
    postbox: &'a Postbox,
    board: Board,
    terminal: Terminal,
    task: Option<RunningTask>,
}

impl Driver<'_> {
    fn run(mut self, messages: &Receiver<Message>) -> Result<Status> {
        loop {
            self.terminal.draw(&mut self.board)?;
            // All that has piled up is taken in before the next drawing.
            for message in messages.iter().take(1).chain(messages.try_iter()) {
                match message {
                    Message::Ended(error) => return Err(error),
                    Message::Update(update) => self.board.apply(update),
                    Message::Input(Event::Paste(text)) => self.board.apply(Update::Pasted(text)),
                    // Windows also reports the release of each key.
                    Message::Input(Event::Key(key)) if key.is_release() => {}
                    Message::Input(Event::Key(key)) => match self.board.press(key) {
                        Some(Request::Quit) => return Ok(Status::Passed),
                        Some(Request::Interrupt) => return Ok(Status::Interrupted),
                        Some(request) => self.grant(request),
                        None => {}
                    },
                    Message::Input(_) => {}
                }
            }
        }
    }

    fn grant(&mut self, request: Request) {
        if let Err(error) = self.try_to_grant(request) {
            self.board.apply(Update::Notice(Line::new(Tone::Bad, error.to_string())));
        }
    }

    fn try_to_grant(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Test => self.tester.ask_for(self.board.solution(), self.board.is_debug),
            Request::Start(task, solution) => self.start(task, &solution)?,
            Request::StopTask => self.task = None,
            Request::SaveCase { solution, files, input, answer } => {
                match files {
                    Some(files) => files.write(&input, &answer)?,
                    None => self.add_case(&solution, &input, &answer)?,
                }
                self.board.close_form();
            }
            Request::Accept { files, output } => files.accept(output.as_deref())?,
            Request::Suspend => self.terminal.suspend()?,
            Request::Quit | Request::Interrupt => {}
        }
        Ok(())
    }

    /// A problem's folder takes the case as its own. Elsewhere, neighbours must not get it.
    fn add_case(&self, solution: &Program, input: &str, answer: &str) -> Result<()> {
        let subject = self.tester.subject_for(solution);
        let owner = match (subject.problem.as_deref(), solution.path()) {
            (None, Some(path)) if is_problem(&path.with_file_name("")) => {
                Owner::Folder(path.parent().filter(|folder| !folder.as_os_str().is_empty()))
            }
            (None, Some(path)) => Owner::Solution(path),
            (folder, _) => Owner::Folder(folder),
        };
        if input.is_empty() && answer.is_empty() {
            return Err(Error::new("the case is empty; Esc leaves it"));
        }
        let answer = Some(answer.as_bytes()).filter(|answer| !answer.is_empty());
        add::add(self.app.host()?, owner, NewCase { name: None, input: input.as_bytes(), answer })
            .map(drop)
    }

    fn start(&mut self, task: Task, solution: &Program) -> Result<()> {
        let words: &[&str] = match task {
            Task::Stress => &["stress"],
            Task::Copy => &["bundle", "--copy"],
            Task::Submit if self.app.config()?.submit_command.is_some() => &["bundle", "--submit"],
            Task::Submit => &["submit"],
        };
        if task != Task::Stress && solution.path().is_none() {
            return Err(Error::new("a command has no source to hand over"));
        }
        let mut subject = self.tester.subject_for(solution);
        subject.debug = self.board.is_debug && task == Task::Stress;
        let mut argv = subject.argv(self.app, &Problem::default(), &self.arguments.rules);
        // These take the place of `judge test`.
        argv.splice(..2, words.iter().map(Into::into));
        self.task = Some(RunningTask::start(&argv, self.postbox.clone())?);
        self.board.begin_task(task);
        Ok(())
    }
}
