//! What the screen shows.

use super::keys::{Request, Task};
use super::text_box::TextBox;
use crate::model::{CaseResult, Program, Run};
use crate::report::Line;
use crate::workspace::case_files::CaseFiles;
use std::collections::HashMap;

/// A task that prints more than this is shown from its start.
const MAX_TASK_LINES: usize = 2_000;

/// One solution's latest test.
pub struct Tested {
    /// Redacted, and so safe to show.
    pub run: Run,
    /// The problem's title and rules.
    pub heading: String,
    pub warnings: Vec<String>,
    /// The cases that may be changed, by name.
    pub files: HashMap<String, CaseFiles>,
}

pub enum Update {
    /// The round's solutions, in order.
    Found(Vec<Program>),
    /// This solution's file was saved, so the screen turns to it.
    Saved(Program),
    /// What its test is busy with.
    Testing(Program, String),
    /// `None` if the test was cut short.
    Tested(Program, Option<Result<Box<Tested>, String>>),
    TaskPrinted(Line),
    TaskEnded {
        has_succeeded: bool,
    },
    Notice(Line),
    Pasted(String),
}

pub(super) struct Entry {
    pub solution: Program,
    /// The last one stays on show while the next is under way.
    pub outcome: Option<Result<Box<Tested>, String>>,
    pub step: Option<String>,
    /// An index into the cases of `outcome`.
    pub selected_case: usize,
}

pub(super) struct TaskPane {
    pub task: Task,
    pub lines: Vec<Line>,
    /// `None` while it runs.
    pub has_succeeded: Option<bool>,
}

pub(super) struct CaseForm {
    /// A save elsewhere may turn the screen to another solution while this is being typed.
    pub solution: Program,
    /// `None` for a new case.
    pub files: Option<CaseFiles>,
    /// The input and the answer.
    pub boxes: [TextBox; 2],
    pub focus: usize,
}

#[derive(Default)]
pub struct Board {
    pub(super) entries: Vec<Entry>,
    pub(super) selected: usize,
    /// The lines of the main pane that are above the screen.
    pub(super) scroll: usize,
    /// The main pane's height when it was last drawn.
    pub(super) page: usize,
    pub(super) task: Option<TaskPane>,
    pub(super) form: Option<CaseForm>,
    /// What `y` would do. The notice holds the question.
    pub(super) awaiting_yes: Option<Request>,
    pub(super) notice: Option<Line>,
    pub is_debug: bool,
    /// Where imported problems are received.
    pub address: Option<String>,
    /// `None` goes by the width.
    pub is_side_by_side: Option<bool>,
}

impl Entry {
    pub fn tested(&self) -> Option<&Tested> {
        self.outcome.as_ref()?.as_deref().ok()
    }

    pub fn case(&self) -> Option<&CaseResult> {
        self.tested()?.run.cases.get(self.selected_case)
    }

    /// The case in view stays in view, unless it now passes and another fails.
    fn show(&mut self, outcome: Result<Box<Tested>, String>) {
        let name = self.case().map(|case| case.name.clone());
        let cases = outcome.as_ref().map_or(&[][..], |tested| &tested.run.cases);
        let known = self.tested().map_or(&[][..], |tested| &tested.run.cases);
        let is_new = |case: &CaseResult| known.iter().all(|old| old.name != case.name);
        let added = cases.iter().position(is_new).filter(|_| cases.len() == known.len() + 1);
        let same = cases.iter().position(|case| Some(&case.name) == name.as_ref());
        let still_failing = same.filter(|index| cases[*index].verdict.is_failure());
        let first_failure = cases.iter().position(|case| case.verdict.is_failure());
        self.selected_case = added.or(still_failing).or(first_failure).or(same).unwrap_or(0);
        self.outcome = Some(outcome);
    }
}

impl Board {
    pub fn solution(&self) -> Option<&Program> {
        self.entry().map(|entry| &entry.solution)
    }

    pub(super) fn entry(&self) -> Option<&Entry> {
        self.entries.get(self.selected)
    }

    pub(super) fn has_running_task(&self) -> bool {
        self.task.as_ref().is_some_and(|pane| pane.has_succeeded.is_none())
    }

    /// The form's case is saved, and so no longer needs keeping.
    pub fn close_form(&mut self) {
        self.form = None;
    }

    pub fn begin_task(&mut self, task: Task) {
        self.task = Some(TaskPane { task, lines: Vec::new(), has_succeeded: None });
        self.scroll = 0;
    }

    /// Turns to a solution's results, past those of a finished task.
    pub(super) fn select(&mut self, index: usize) {
        self.selected = index;
        self.task.take_if(|pane| pane.has_succeeded.is_some());
        self.scroll = 0;
    }

    fn position_of(&self, solution: &Program) -> Option<usize> {
        self.entries.iter().position(|entry| entry.solution == *solution)
    }

    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Found(solutions) => self.list(solutions),
            Update::Saved(solution) => {
                self.select(self.position_of(&solution).unwrap_or(self.selected));
                // The question was about a file that is no longer the same.
                self.awaiting_yes = None;
                self.notice = None;
            }
            Update::Testing(solution, step) => {
                let Some(index) = self.position_of(&solution) else { return };
                self.entries[index].step = Some(step);
            }
            Update::Tested(solution, outcome) => {
                let Some(index) = self.position_of(&solution) else { return };
                self.entries[index].step = None;
                outcome.into_iter().for_each(|outcome| self.entries[index].show(outcome));
            }
            Update::TaskPrinted(line) => {
                if let Some(pane) =
                    self.task.as_mut().filter(|pane| pane.lines.len() < MAX_TASK_LINES)
                {
                    pane.lines.push(line);
                }
            }
            Update::TaskEnded { has_succeeded } => {
                self.task.iter_mut().for_each(|pane| pane.has_succeeded = Some(has_succeeded));
            }
            Update::Notice(line) => {
                self.awaiting_yes = None;
                self.notice = Some(line);
            }
            Update::Pasted(text) => {
                self.form.iter_mut().for_each(|form| form.boxes[form.focus].insert(&text));
            }
        }
    }

    fn list(&mut self, solutions: Vec<Program>) {
        let selected = self.solution().cloned();
        let mut known: HashMap<Program, Entry> =
            self.entries.drain(..).map(|entry| (entry.solution.clone(), entry)).collect();
        for solution in solutions {
            let entry = known.remove(&solution);
            self.entries.push(entry.unwrap_or(Entry {
                solution,
                outcome: None,
                step: None,
                selected_case: 0,
            }));
        }
        self.selected = selected.and_then(|solution| self.position_of(&solution)).unwrap_or(0);
    }
}
