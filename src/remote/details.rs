//! A report as styled lines. The page and `judge submit --server` show the same ones.

use super::report::Report;
use crate::classroom::Sheet;
use crate::model::Verdict;
use crate::report::classroom::text as checks;
use crate::report::{Line, Tone, View, failure, groups};

const COMPILER_LINES: usize = 200;
const FAILURES_SHOWN: usize = 10;

impl Report {
    /// The compiler's text, the failures that have something to show, and the points.
    pub fn details(self, view: View) -> Vec<Line> {
        let paragraphs: Vec<Vec<Line>> = match self {
            Self::Failure(text) => vec![failure::message(&text, Tone::Plain, COMPILER_LINES)],
            Self::Cases { run, .. } if run.cases.is_empty() => {
                vec![failure::message(
                    &run.message.unwrap_or_default(),
                    Tone::Plain,
                    COMPILER_LINES,
                )]
            }
            Self::Cases { mut run, mut evidence, .. } => {
                for (position, case) in run.cases.iter_mut().enumerate() {
                    case.evidence = evidence.remove(&position).map(Box::new);
                }
                let failures = run.cases.iter().filter(|case| {
                    case.verdict.is_failure() && (case.evidence.is_some() || case.message.is_some())
                });
                let failures = failures.take(FAILURES_SHOWN).map(|case| failure::draw(case, view));
                failures.chain([groups::table(&run, view)]).collect()
            }
            Self::Checks { headings, results } => {
                let lines = headings
                    .iter()
                    .zip(&results)
                    .flat_map(|(heading, result)| checks::check(heading, result, view));
                let lines = lines.collect();
                vec![
                    lines,
                    vec![checks::summary(&headings, &Sheet::new("", "", &headings, results))],
                ]
            }
        };
        let filled: Vec<Vec<Line>> =
            paragraphs.into_iter().filter(|lines| !lines.is_empty()).collect();
        filled.join(&Line::default())
    }

    /// As in `WA wrong answer on secret 3 · 40 of 100 points`.
    pub fn summary(&self) -> Line {
        let verdict = self.verdict();
        let mut line = Line::new(Tone::of(verdict), verdict.code())
            .with(Tone::Plain, format!(" {}", verdict.description()));
        let Self::Cases { run, .. } = self else { return line };
        if let Some(case) = run
            .first_failure()
            .filter(|case| case.verdict == verdict && verdict != Verdict::Partial)
        {
            line = line.with(Tone::Plain, format!(" on {}", case.name));
        }
        match run.score.and(run.groups.first()) {
            Some(total) => line.with(Tone::Plain, format!(" · {} points", groups::out_of(total))),
            None => line,
        }
    }
}
