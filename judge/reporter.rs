//! Shows a run as it happens.

use crate::console::Console;
use judge::internal::contest::testing::Observer;
use judge::internal::report::{Line, View, run};
use judge::{CaseResult, Event, Run, Verdict};

pub struct Reporter<'a> {
    console: &'a Console,
    /// Otherwise stdout is kept for a document, and only progress and warnings show.
    is_text: bool,
    name_width: usize,
    /// The progress bar's text while a crash is being explained.
    pub explaining_step: &'static str,
    pub shows_whole_stderr: bool,
}

impl<'a> Reporter<'a> {
    pub fn new(console: &'a Console, is_text: bool) -> Self {
        Self {
            console,
            is_text,
            name_width: 0,
            explaining_step: "explaining the crash",
            shows_whole_stderr: false,
        }
    }

    pub fn see(&mut self, event: Event) {
        let console = self.console;
        match event {
            Event::Warning(text) => console.warn(&text),
            Event::Working(step) => console.set_step(&step),
            Event::Started(plan) => {
                if self.is_text {
                    self.name_width = run::name_width(&plan.case_names);
                    console.print(run::heading(&plan).into_iter().chain([Line::default()]));
                }
                console.begin_progress(plan.case_names.len());
            }
            Event::CaseFinished(case) => {
                console.set_step("");
                console.advance();
                if self.is_text && case.verdict != Verdict::Skipped {
                    console.print([run::case_line(&case, self.name_width, console.view)]);
                }
            }
            _ => {}
        }
    }

    /// The failures, each with the command that `rerun` gives, then `extra` and the summary.
    pub fn finish(
        &self,
        result: &Run,
        rerun: &dyn Fn(&CaseResult) -> Option<String>,
        extra: Vec<Line>,
    ) {
        self.console.end_progress();
        if !self.is_text {
            return;
        }
        let view = View { shows_whole_stderr: self.shows_whole_stderr, ..self.console.view };
        let mut lines = run::details(result, view, rerun);
        // With no cases, the blank line after the heading already sets the details apart.
        if result.cases.is_empty() && !lines.is_empty() {
            lines.remove(0);
        }
        lines.extend(extra);
        lines.extend([Line::default(), run::summary(result)]);
        self.console.print(lines);
    }
}

impl Observer for Reporter<'_> {
    fn see(&mut self, event: Event) {
        Reporter::see(self, event);
    }

    fn explaining_crash(&mut self) {
        self.console.set_step(self.explaining_step);
    }
}
