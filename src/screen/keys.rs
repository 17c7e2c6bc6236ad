//! What each key does.

use super::board::{Board, CaseForm};
use super::text_box::TextBox;
use crate::model::{Program, Verdict};
use crate::report::{Line, Tone};
use crate::workspace::case_files::CaseFiles;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use std::path::PathBuf;

/// Work on a solution whose report fills the main pane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Stress,
    Copy,
    Submit,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    /// Test the selected solution.
    Test,
    Start(Task, Program),
    StopTask,
    /// With no files, it is a new case of the solution.
    SaveCase {
        solution: Program,
        files: Option<CaseFiles>,
        input: String,
        answer: String,
    },
    Accept {
        files: CaseFiles,
        output: Option<PathBuf>,
    },
    Suspend,
    Quit,
    Interrupt,
}

impl Board {
    pub fn press(&mut self, key: KeyEvent) -> Option<Request> {
        self.notice = None;
        let awaiting_yes = self.awaiting_yes.take();
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            return match key.code {
                KeyCode::Char('c') => Some(Request::Interrupt),
                KeyCode::Char('z') => Some(Request::Suspend),
                KeyCode::Char('s' | 'd') => self.form.as_ref().map(CaseForm::save),
                // A line break, as some terminals paste it.
                KeyCode::Char('j') => self.type_in_form(KeyCode::Enter),
                KeyCode::Char('h') => self.type_in_form(KeyCode::Backspace),
                _ => None,
            };
        }
        match awaiting_yes {
            Some(request) => (key.code == KeyCode::Char('y')).then_some(request),
            None if self.form.is_some() => self.type_in_form(key.code),
            None => self.command(key.code),
        }
    }

    fn type_in_form(&mut self, code: KeyCode) -> Option<Request> {
        let form = self.form.as_mut()?;
        match code {
            KeyCode::Esc => self.form = None,
            KeyCode::Tab | KeyCode::BackTab => form.focus = 1 - form.focus,
            _ => form.boxes[form.focus].press(code),
        }
        None
    }

    fn command(&mut self, code: KeyCode) -> Option<Request> {
        match code {
            KeyCode::Char('q') => return Some(Request::Quit),
            KeyCode::Char('r') => return self.turn_to(self.selected),
            KeyCode::Char('d') => {
                self.is_debug = !self.is_debug;
                return self.turn_to(self.selected);
            }
            KeyCode::Right | KeyCode::Tab => return self.turn_to(self.selected + 1),
            KeyCode::Left | KeyCode::BackTab => {
                return self.turn_to((self.selected + self.entries.len()).checked_sub(1)?);
            }
            KeyCode::Char('t') => return self.start(Task::Stress),
            KeyCode::Char('c') => return self.start(Task::Copy),
            KeyCode::Char('s') => {
                let question = format!("submit {}?", self.solution()?.label());
                let request = self.start(Task::Submit)?;
                self.ask(&question, request);
            }
            KeyCode::Char('a') => self.open_form(None, Default::default()),
            KeyCode::Char('e') => {
                let files = self.files_of_case()?;
                match files.read() {
                    Ok(texts) => self.open_form(Some(files), texts),
                    Err(error) => self.refuse(&error.to_string()),
                }
            }
            KeyCode::Char('o') => return self.accept_output(),
            KeyCode::Esc if self.has_running_task() => return Some(Request::StopTask),
            KeyCode::Esc => self.select(self.selected),
            KeyCode::Down if self.task.is_none() => self.move_among_cases(1),
            KeyCode::Up if self.task.is_none() => self.move_among_cases(-1),
            KeyCode::Down | KeyCode::Char('j') => self.scroll += 1,
            KeyCode::Up | KeyCode::Char('k') => self.scroll = self.scroll.saturating_sub(1),
            KeyCode::PageDown | KeyCode::Char(' ') => self.scroll += self.page,
            KeyCode::PageUp | KeyCode::Char('b') => {
                self.scroll = self.scroll.saturating_sub(self.page)
            }
            _ => {}
        }
        None
    }

    fn turn_to(&mut self, index: usize) -> Option<Request> {
        self.select(index.checked_rem(self.entries.len())?);
        Some(Request::Test)
    }

    fn move_among_cases(&mut self, distance: isize) {
        let Some(entry) = self.entries.get_mut(self.selected) else { return };
        let last = entry.tested().map_or(0, |tested| tested.run.cases.len().saturating_sub(1));
        entry.selected_case = entry.selected_case.saturating_add_signed(distance).min(last);
        self.scroll = 0;
    }

    fn start(&mut self, task: Task) -> Option<Request> {
        if self.has_running_task() {
            self.refuse("one task at a time; Esc stops this one");
            return None;
        }
        Some(Request::Start(task, self.solution()?.clone()))
    }

    fn open_form(&mut self, files: Option<CaseFiles>, texts: [String; 2]) {
        let boxes = texts.map(|text| TextBox::with(&text));
        let solution = self.solution().cloned();
        self.form = solution.map(|solution| CaseForm { solution, files, boxes, focus: 0 });
    }

    fn files_of_case(&mut self) -> Option<CaseFiles> {
        let entry = self.entry()?;
        let files = entry.tested()?.files.get(&entry.case()?.name).cloned();
        if files.is_none() {
            self.refuse("this case is no pair of files of your own; a adds one that is");
        }
        files
    }

    fn accept_output(&mut self) -> Option<Request> {
        let files = self.files_of_case()?;
        let case = self.entry()?.case()?;
        let has_ended_well = matches!(case.verdict, Verdict::WrongAnswer | Verdict::Unchecked);
        let evidence = case.evidence.as_ref().filter(|found| found.transcript.is_empty());
        let Some(evidence) = evidence.filter(|_| has_ended_well) else {
            self.refuse("only a wrong or unchecked output can become the answer");
            return None;
        };
        let output = evidence.output_path.clone();
        if case.verdict == Verdict::Unchecked {
            return Some(Request::Accept { files, output });
        }
        let question = format!("replace the answer of {} with this output?", case.name);
        self.ask(&question, Request::Accept { files, output });
        None
    }

    fn ask(&mut self, question: &str, request: Request) {
        self.notice = Some(Line::new(Tone::Caution, question).with(Tone::Plain, " y or n"));
        self.awaiting_yes = Some(request);
    }

    fn refuse(&mut self, cause: &str) {
        self.notice = Some(Line::new(Tone::Caution, cause));
    }
}

impl CaseForm {
    fn save(&self) -> Request {
        let [input, answer] = self.boxes.each_ref().map(TextBox::text);
        Request::SaveCase {
            solution: self.solution.clone(),
            files: self.files.clone(),
            input,
            answer,
        }
    }
}
