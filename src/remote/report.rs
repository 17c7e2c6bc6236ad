//! All that judging found, and the part of it that a contestant may see.

use crate::classroom::{CheckResult, Heading, Outcome, Sheet};
use crate::model::{CaseResult, Evidence, Problem, Run, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// So many secret cases keep their evidence, and as many samples.
const MAX_CASES_WITH_EVIDENCE: usize = 10;
const MAX_MESSAGE_BYTES: usize = 64 << 10;
const NOT_YOUR_FAULT: &str =
    "The judge failed, and the organisers have been told. This costs no penalty.";

/// A case's verdict, and its CPU time in milliseconds.
pub type CaseSummary = (Verdict, u32);

/// This is a stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Report {
    Cases {
        run: Box<Run>,
        /// By the case's position in `run`, whose own JSON leaves evidence out.
        evidence: BTreeMap<usize, Evidence>,
        samples: BTreeSet<usize>,
    },
    Checks {
        headings: Vec<Heading>,
        results: Vec<CheckResult>,
    },
    /// The problem or the machine is at fault.
    Failure(String),
}

impl Report {
    pub fn of_run(problem: &Problem, mut run: Run) -> Self {
        let is_sample = |&position: &usize| problem.cases[position].is_sample;
        let samples: BTreeSet<usize> = (0..run.cases.len()).filter(is_sample).collect();
        let mut evidence = BTreeMap::new();
        for (position, case) in run.cases.iter_mut().enumerate() {
            let is_alike = |other: &&usize| samples.contains(other) == samples.contains(&position);
            let has_room = evidence.keys().filter(is_alike).count() < MAX_CASES_WITH_EVIDENCE;
            if let Some(found) = case.evidence.take().filter(|_| has_room) {
                // Its paths are those of a worker's cache.
                let Evidence { input, difference, output, answer, stderr, transcript, .. } = *found;
                let kept = Evidence {
                    input,
                    difference,
                    output,
                    answer,
                    stderr,
                    transcript,
                    ..Evidence::default()
                };
                evidence.insert(position, kept);
            }
        }
        if let Some(message) = &mut run.message {
            let end = (0..=MAX_MESSAGE_BYTES).rfind(|&end| message.is_char_boundary(end));
            message.truncate(end.unwrap_or(0));
        }
        Self::Cases { run: Box::new(run), evidence, samples }
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Cases { run, .. }
                if matches!(run.verdict, Verdict::Unchecked | Verdict::Skipped) =>
            {
                Verdict::JudgeError
            }
            Self::Cases { run, .. } => run.verdict,
            Self::Failure(_) => Verdict::JudgeError,
            Self::Checks { results, .. } => match self.score() {
                None => Verdict::JudgeError,
                _ if results.iter().all(|result| result.status == Outcome::Passed) => {
                    Verdict::Accepted
                }
                Some(score) if score > 0.0 => Verdict::Partial,
                Some(_) => Verdict::WrongAnswer,
            },
        }
    }

    pub fn score(&self) -> Option<f64> {
        match self {
            Self::Cases { run, .. } => run.score,
            Self::Checks { headings, results } => {
                Sheet::new("", "", headings, results.clone()).score
            }
            Self::Failure(_) => None,
        }
    }

    /// Without the cases at the end that were skipped.
    pub fn case_summaries(&self) -> Vec<CaseSummary> {
        let Self::Cases { run, .. } = self else { return Vec::new() };
        let count = run
            .cases
            .iter()
            .rposition(|case| case.verdict != Verdict::Skipped)
            .map_or(0, |last| last + 1);
        run.cases[..count].iter().map(|case| (case.verdict, case.cpu_ms.round() as u32)).collect()
    }

    /// A secret case keeps only its verdict and its points. Its name may be a hint, and through its
    /// time, memory or output a program could tell its author what the input was.
    pub fn for_contestant(self) -> Self {
        // The message of a JE may quote a checker's source, or a case.
        if self.verdict() == Verdict::JudgeError {
            return Self::Failure(NOT_YOUR_FAULT.into());
        }
        match self {
            Self::Cases { mut run, mut evidence, samples } => {
                evidence.retain(|position, _| samples.contains(position));
                let secret =
                    run.cases.iter_mut().enumerate().filter(|(at, _)| !samples.contains(at));
                for ((_, case), number) in secret.zip(1..) {
                    let name = format!("secret {number}");
                    *case = CaseResult {
                        score: case.score,
                        ..CaseResult::unrun(&name, case.verdict, None)
                    };
                }
                run.groups.iter_mut().for_each(|group| group.message = None);
                if !run.cases.is_empty() {
                    run.message = run.first_failure().and_then(|case| case.message.clone());
                }
                Self::Cases { run, evidence, samples }
            }
            Self::Checks { headings, mut results } => {
                for (result, heading) in results.iter_mut().zip(&headings) {
                    result.conceal(heading.hidden);
                    result.data.clear();
                }
                Self::Checks { headings, results }
            }
            Self::Failure(_) => self,
        }
    }
}
