//! What checking gives. The journal and the JSON reports hold these, and `judge merge` reads them.

use super::CheckEvidence;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
    /// The problem or this machine is at fault, so nothing is known of the student's work.
    Error,
}

/// The facts about a check that are the same for every student.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub id: String,
    pub name: String,
    pub points: f64,
    pub hidden: bool,
    pub needs: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckResult {
    pub status: Outcome,
    /// Absent if it passed.
    #[serde(flatten)]
    pub cause: Option<Box<Cause>>,
    /// What was done, for check50's format.
    #[serde(skip)]
    pub log: Vec<String>,
}

/// The name of a style, and a text to show in it.
pub type StyledText = (String, String);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cause {
    pub reason: String,
    pub hint: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<CheckEvidence>,
    /// A JSON report has drawn lines in place of the evidence, and so has a result read from one.
    #[serde(default, rename = "details")]
    pub drawn_lines: Vec<Vec<StyledText>>,
}

impl CheckResult {
    pub fn unrun(status: Outcome, reason: String) -> Self {
        let cause = Some(Box::new(Cause { reason, ..Cause::default() }));
        Self { status, cause, log: Vec::new() }
    }

    pub fn reason(&self) -> &str {
        self.cause.as_ref().map_or("", |cause| &cause.reason)
    }
}

/// One student's results, in the order of the headings.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sheet {
    pub student: String,
    /// Its name in the class's folder.
    pub submission: String,
    /// `None` if a check could not be run, through no fault of the student's.
    pub score: Option<f64>,
    /// Why the score is not full: the first error, or else the first failure.
    pub reason: Option<String>,
    pub checks: Vec<CheckResult>,
}

impl Sheet {
    pub fn new(
        student: &str,
        submission: &str,
        headings: &[Heading],
        checks: Vec<CheckResult>,
    ) -> Self {
        let with_status = |status| {
            let results = headings.iter().zip(&checks);
            results.filter(move |(_, check)| check.status == status)
        };
        let first_reason = |status| {
            let (heading, check) = with_status(status).next()?;
            let first_line = check.reason().lines().next().unwrap_or_default();
            Some(format!("{}: {first_line}", heading.name))
        };
        let mut score = None;
        let reason = match first_reason(Outcome::Error) {
            Some(error) => Some(format!("not graded: {error}")),
            None => {
                let passed = with_status(Outcome::Passed).map(|(heading, _)| heading);
                score = Some(total_points(passed));
                let skipped = with_status(Outcome::Skipped).next();
                first_reason(Outcome::Failed).or(skipped.map(|(_, check)| check.reason().into()))
            }
        };
        Self { student: student.into(), submission: submission.into(), score, reason, checks }
    }

    pub fn tally(&self, status: Outcome) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

/// Rounded, so that 0.1 and 0.2 make 0.3.
pub fn total_points<'a>(headings: impl IntoIterator<Item = &'a Heading>) -> f64 {
    // `sum` would make -0.0 of no points.
    let total = headings.into_iter().fold(0.0, |sum, heading| sum + heading.points);
    (total * 1e6).round() / 1e6
}
