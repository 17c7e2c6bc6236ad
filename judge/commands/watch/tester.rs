//! Tests for the screen, on a thread of its own: first what was saved or asked for, and then,
//! while nothing else is wanted, the solutions that have no result yet.

use super::full_screen::Postbox;
use super::{Arguments, Scope, load, survey};
use crate::app::{App, precompile_later};
use crate::commands::subject::Subject;
use judge::internal::cache::Key;
use judge::internal::cancel::Cancel;
use judge::internal::contest::testing::{Observer, test_solution};
use judge::internal::engine::Session;
use judge::internal::error::Result;
use judge::internal::host::Host;
use judge::internal::report::{Line, Tone, run};
use judge::internal::screen::{Tested, Update};
use judge::internal::sync::lock;
use judge::internal::workspace::case_files::CaseFiles;
use judge::internal::workspace::round::solutions_under;
use judge::internal::workspace::watch::{WatchedFiles, watch};
use judge::{ErrorKind, Event, Program};
use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

/// A folder with more solutions is an archive and not a round, so only those in view are tested.
const LARGEST_ROUND: usize = 26;
/// With more cases, only the first failures have their texts saved.
const MOST_CASES_KEPT: usize = 50;

pub struct Tester<'a> {
    app: &'a App,
    arguments: &'a Arguments,
    scope: &'a Scope,
    postbox: Postbox,
    wish: Mutex<Wish>,
}

#[derive(Default)]
struct Wish {
    selected: Option<Program>,
    is_debug: bool,
    /// The selected solution is still to be tested.
    is_due: bool,
    /// Ends the test or the wait that is under way.
    interrupt: Option<Cancel>,
}

/// What the tester remembers from one change of files to the next.
#[derive(Default)]
struct Memory {
    stamps: HashMap<Program, String>,
    tested: HashSet<Program>,
}

impl<'a> Tester<'a> {
    pub fn new(app: &'a App, arguments: &'a Arguments, scope: &'a Scope, postbox: Postbox) -> Self {
        let wish = Wish { is_debug: arguments.subject.debug, ..Wish::default() };
        Self { app, arguments, scope, postbox, wish: wish.into() }
    }

    pub fn ask_for(&self, solution: Option<&Program>, is_debug: bool) {
        let mut wish = lock(&self.wish);
        wish.interrupt.iter().for_each(Cancel::cancel);
        *wish = Wish { selected: solution.cloned(), is_debug, is_due: true, interrupt: None };
    }

    /// The user's flags, for one of the listed solutions.
    pub fn subject_for(&self, solution: &Program) -> Subject {
        let subject = match self.scope {
            Scope::One(subject) => subject,
            Scope::Round(_) => &self.arguments.subject,
        };
        Subject { solution: solution.path().map(Into::into), ..subject.clone() }
    }

    /// Returns when `cancel` trips.
    pub fn run(&self, first_host: &Host, cancel: &Cancel) -> Result<()> {
        let mut memory = Memory::default();
        let mut round = |host: Result<&Host>, stop: &Cancel| {
            let outcome = host.and_then(|host| self.serve(host, stop, &mut memory));
            if let Err(error) = &outcome {
                self.postbox.post(Update::Notice(Line::new(Tone::Bad, error.to_string())));
            }
            outcome
        };
        watch(first_host, cancel, &|| self.app.config(), &|host| self.watched(host), &mut round)
    }

    fn solutions(&self, host: &Host) -> Vec<Program> {
        match self.scope {
            Scope::Round(folder) => {
                solutions_under(host, folder).into_iter().map(Program::source).collect()
            }
            Scope::One(subject) => {
                let problem = subject.problem(self.app, host).unwrap_or_default();
                subject.program(&problem).into_iter().collect()
            }
        }
    }

    fn watched(&self, host: &Host) -> WatchedFiles {
        let mut files = WatchedFiles::new(host);
        let solutions = self.solutions(host);
        if let Scope::Round(folder) = self.scope {
            files.add_folder(folder);
        }
        let selected = lock(&self.wish).selected.clone();
        for solution in &solutions {
            if solutions.len() <= LARGEST_ROUND || selected.as_ref() == Some(solution) {
                survey(
                    self.app,
                    host,
                    &self.subject_for(solution),
                    &self.arguments.rules,
                    &mut files,
                );
            } else {
                files.add_program(host, solution);
            }
        }
        files
    }

    /// Works until `stop` says that a file has changed.
    fn serve(&self, host: &Host, stop: &Cancel, memory: &mut Memory) -> Result<()> {
        let solutions = self.solutions(host);
        self.postbox.post(Update::Found(solutions.clone()));
        self.follow_save(&solutions, memory);
        let mut outcome = Ok(());
        while !stop.is_cancelled() {
            let interrupt = stop.child()?;
            let mut wish = lock(&self.wish);
            wish.interrupt = Some(interrupt.clone());
            let is_due = std::mem::take(&mut wish.is_due);
            let (wanted, is_debug) = (wish.selected.clone().filter(|_| is_due), wish.is_debug);
            drop(wish);
            let is_waiting =
                |one: &&Program| solutions.len() <= LARGEST_ROUND && !memory.tested.contains(one);
            let Some(solution) = wanted.or_else(|| solutions.iter().find(is_waiting).cloned())
            else {
                interrupt.wait()?;
                continue;
            };
            let tested = self.test(host, &solution, is_debug, &interrupt);
            let tested = Some(tested).filter(|_| !interrupt.is_cancelled());
            if let Some(tested) = &tested {
                memory.tested.insert(solution.clone());
                // The watch then makes a new host, in case this one is at fault.
                if let Err(error) = tested
                    && error.kind() == ErrorKind::Machine
                {
                    outcome = Err(error.clone());
                }
            }
            let shown = tested.map(|tested| tested.map_err(|error| error.to_string()));
            self.postbox.post(Update::Tested(solution, shown));
        }
        outcome
    }

    /// Selects the solution that was saved. After any other change, the selected one is due again.
    fn follow_save(&self, solutions: &[Program], memory: &mut Memory) {
        let mut saved = None;
        for solution in solutions {
            let stamp = solution.path().map(|path| Key::new("saved").add_stamp(path).finish());
            let stamp = stamp.unwrap_or_default();
            if memory.stamps.insert(solution.clone(), stamp.clone()).is_some_and(|old| old != stamp)
            {
                memory.tested.remove(solution);
                saved = saved.or(Some(solution));
            }
        }
        let mut wish = lock(&self.wish);
        let still_there = wish.selected.take().filter(|selected| solutions.contains(selected));
        wish.selected = saved.cloned().or(still_there).or(solutions.first().cloned());
        wish.is_due = true;
        saved.into_iter().for_each(|saved| self.postbox.post(Update::Saved(saved.clone())));
    }

    fn test(
        &self,
        host: &Host,
        solution: &Program,
        is_debug: bool,
        stop: &Cancel,
    ) -> Result<Box<Tested>> {
        let mut progress =
            Progress { postbox: &self.postbox, solution, done: 0, total: 0, warnings: Vec::new() };
        progress.see(Event::Working("testing".into()));
        let subject = Subject { debug: is_debug, ..self.subject_for(solution) };
        let (problem, program) = load(self.app, host, &subject)?;
        let mut options = subject.options(&self.arguments.rules);
        options.keeps_evidence = problem.cases.len() <= MOST_CASES_KEPT;
        let session =
            Session::with_progress(host, &problem, &options.settings, stop, &mut |event| {
                progress.see(event)
            })?;
        let tested = test_solution(&session, &program, &options, &mut progress)?;
        precompile_later(host);
        let public = problem.cases.iter().filter(|case| !tested.redactor.hides(&case.name));
        let files = public.filter_map(|case| Some((case.name.clone(), CaseFiles::of(host, case)?)));
        let title = problem.about.title.as_ref().unwrap_or(&problem.name);
        Ok(Box::new(Tested {
            heading: format!("{title} · {}", run::rules(&session.settings)),
            warnings: [host.config.warnings.clone(), progress.warnings].concat(),
            files: files.collect(),
            run: tested.run,
        }))
    }
}

struct Progress<'a> {
    postbox: &'a Postbox,
    solution: &'a Program,
    done: usize,
    total: usize,
    warnings: Vec<String>,
}

impl Observer for Progress<'_> {
    fn see(&mut self, event: Event) {
        match event {
            Event::Warning(text) => self.warnings.push(text),
            Event::Started(plan) => self.total = plan.case_names.len(),
            Event::Working(step) => self.postbox.post(Update::Testing(self.solution.clone(), step)),
            Event::CaseFinished(_) => {
                self.done += 1;
                self.see(Event::Working(format!("ran {} of {}", self.done, self.total)));
            }
            _ => {}
        }
    }

    fn explaining_crash(&mut self) {
        self.see(Event::Working("finding the crash in the debug build".into()));
    }
}
