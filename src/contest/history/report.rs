//! The report of a submission, as history keeps it.

use crate::contest::{Redactor, redact};
use crate::model::{Problem, Run, RunPlan, Verdict};
use crate::report::{Line, Tone, View, run};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Stored names, which must not change. A tone that has none is stored as plain.
const TONES: [(&str, Tone); 9] = [
    ("strong", Tone::Strong),
    ("faint", Tone::Faint),
    ("good", Tone::Good),
    ("bad", Tone::Bad),
    ("caution", Tone::Caution),
    ("expected", Tone::Expected),
    ("expected-word", Tone::ExpectedWord),
    ("actual", Tone::Actual),
    ("actual-word", Tone::ActualWord),
];

/// Lines of spans, each a tone's name and a text.
type Drawing = Vec<Vec<(String, String)>>;

/// The failures are kept as drawn, so that they outlive the problem's files.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub run: Run,
    heading: Drawing,
    details: Drawing,
    /// The cases that may be shown during a contest, and the details with only those.
    public: BTreeSet<String>,
    public_details: Drawing,
}

impl Report {
    pub fn new(problem: &Problem, plan: Option<&RunPlan>, result: &Run) -> Self {
        let mut result = result.clone();
        for evidence in result.cases.iter_mut().filter_map(|case| case.evidence.as_mut()) {
            // The cache will not keep it for long.
            evidence.output_path = None;
        }
        let details = |result: &Run| store(&run::details(result, View::new(80, None), &|_| None));
        let (public, mut redacted) = (redact::public_cases(problem), result.clone());
        Redactor::showing(public.clone()).redact(&mut redacted);
        Self {
            heading: store(&plan.map(run::heading).unwrap_or_default()),
            details: details(&result),
            public,
            public_details: details(&redacted),
            run: result,
        }
    }

    /// Takes out what a running contest forbids.
    pub fn redact(&mut self) {
        Redactor::showing(self.public.clone()).redact(&mut self.run);
        self.details = self.public_details.clone();
    }

    pub fn draw(&self, view: View) -> Vec<Line> {
        let ran = self.run.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
        let names: Vec<String> = self.run.cases.iter().map(|case| case.name.clone()).collect();
        let width = run::name_width(&names);
        let mut lines = restore(&self.heading);
        lines.extend((!names.is_empty()).then(Line::default));
        lines.extend(ran.map(|case| run::case_line(case, width, view)));
        lines.extend(restore(&self.details));
        lines.extend([Line::default(), run::summary(&self.run)]);
        lines
    }
}

fn store(lines: &[Line]) -> Drawing {
    let span = |(tone, text): &(Tone, String)| {
        let name = TONES.iter().find(|row| row.1 == *tone).map_or("", |row| row.0);
        (name.to_owned(), text.clone())
    };
    lines.iter().map(|line| line.spans().iter().map(span).collect()).collect()
}

fn restore(drawing: &Drawing) -> Vec<Line> {
    let add = |line: Line, (name, text): &(String, String)| {
        line.with(TONES.iter().find(|row| row.0 == name).map_or(Tone::Plain, |row| row.1), text)
    };
    drawing.iter().map(|spans| spans.iter().fold(Line::default(), add)).collect()
}
