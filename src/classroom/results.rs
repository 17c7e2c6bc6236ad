//! What checking gives. Serialised, these are the JSON reports, which `judge merge` reads back.

use crate::report::html::class_of;
use crate::report::{Line, Tone};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
    /// The problem or this machine is at fault, so nothing is known of the student's work.
    Error,
}

/// What is the same of a check for every student.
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

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cause {
    pub reason: String,
    pub hint: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The dialogue and the diff.
    #[serde(default, serialize_with = "write_spans", deserialize_with = "read_spans")]
    pub details: Vec<Line>,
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
        let with = |status| headings.iter().zip(&checks).filter(move |(_, c)| c.status == status);
        let named = |(heading, check): (&Heading, &CheckResult)| {
            format!("{}: {}", heading.name, check.reason().lines().next().unwrap_or_default())
        };
        let error =
            with(Outcome::Error).next().map(|found| format!("not graded: {}", named(found)));
        let obstacle = || with(Outcome::Skipped).next().map(|(_, check)| check.reason().to_owned());
        Self {
            student: student.into(),
            submission: submission.into(),
            score: error
                .is_none()
                .then(|| total(with(Outcome::Passed).map(|(heading, _)| heading))),
            reason: error.or_else(|| with(Outcome::Failed).next().map(named)).or_else(obstacle),
            checks,
        }
    }

    pub fn tally(&self, status: Outcome) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

/// The sum of points, rounded so that 0.1 and 0.2 make 0.3.
pub fn total<'a>(headings: impl IntoIterator<Item = &'a Heading>) -> f64 {
    (headings.into_iter().fold(0.0, |sum, heading| sum + heading.points) * 1e6).round() / 1e6
}

/// Each line is a list of `[style, text]`.
fn write_spans<S: Serializer>(lines: &[Line], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(lines.iter().map(|line| {
        line.spans().iter().map(|(tone, text)| (class_of(*tone), text)).collect::<Vec<_>>()
    }))
}

fn read_spans<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Line>, D::Error> {
    use Tone::{Actual, ActualWord, Bad, Caution, Expected, ExpectedWord, Faint, Good, Strong};
    let tones = [Strong, Faint, Good, Bad, Caution, Expected, ExpectedWord, Actual, ActualWord];
    let add = |line: Line, (style, text): (String, String)| {
        line.with(tones.into_iter().find(|t| class_of(*t) == style).unwrap_or(Tone::Plain), text)
    };
    let lines = Vec::<Vec<(String, String)>>::deserialize(deserializer)?;
    Ok(lines.into_iter().map(|spans| spans.into_iter().fold(Line::default(), add)).collect())
}
