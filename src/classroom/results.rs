//! What checking gives. The journal and the JSON reports hold these, and `judge merge` reads them.

use super::CheckEvidence;
use super::class::Site;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const HIDDEN: &str = "this check is hidden, so its details are not shown";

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
    /// The prerequisites after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_needs: Vec<String>,
}

impl Heading {
    pub fn title(&self) -> String {
        one_line(&self.name)
    }
}

/// The name of a Python check is a docstring, which may have several lines.
pub fn one_line(name: &str) -> String {
    name.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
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
    /// What a Python check added to its result.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub data: serde_json::Map<String, serde_json::Value>,
}

/// The name of a style, and a text to show in it.
pub type StyledText = (String, String);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cause {
    pub reason: String,
    pub hint: Option<String>,
    /// All that a student is told, if a Python check hides this failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_reason: Option<String>,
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
        Self { status, cause, log: Vec::new(), data: serde_json::Map::new() }
    }

    /// Takes out what a student may not see. `is_hidden` is that of the check.
    pub fn conceal(&mut self, is_hidden: bool) {
        let public_reason = self.cause.as_mut().and_then(|cause| cause.public_reason.take());
        if !is_hidden && public_reason.is_none() {
            return;
        }
        self.log.clear();
        if let (Some(cause), Outcome::Failed) = (&mut self.cause, self.status) {
            // A Python check's own hint is about the failure that is being hidden.
            let hint = if public_reason.is_some() { None } else { cause.hint.take() };
            let reason = public_reason.unwrap_or_else(|| HIDDEN.into());
            **cause = Cause { reason, hint, ..Cause::default() };
        }
    }

    pub fn reason(&self) -> &str {
        self.cause.as_ref().map_or("", |cause| &cause.reason)
    }
}

/// One student's results, in the order of the headings.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sheet {
    pub student: String,
    /// Its name in the class's folder. Empty for a student on the roster who handed nothing in.
    pub submission: String,
    /// `None` if a check could not be run, through no fault of the student's.
    pub score: Option<f64>,
    /// Why the score is not full: the first error, or else the first failure.
    pub reason: Option<String>,
    pub checks: Vec<CheckResult>,
    #[serde(default, skip_serializing_if = "HandIn::is_unknown")]
    pub hand_in: HandIn,
    /// Set if the teacher gave a roster, a deadline or marks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marking: Option<Marking>,
}

/// What is known of a submission apart from its results.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HandIn {
    pub site: Option<Site>,
    /// The site's own number or user name for the student.
    pub site_id: Option<String>,
    /// The student's name on the site, if a namesake kept the sheet from having it.
    pub name: Option<String>,
    /// In milliseconds since 1970.
    pub time: Option<i64>,
    pub time_source: Option<TimeSource>,
    /// Equal for submissions whose sources differ only in their names, indentation and empty lines.
    pub digest: Option<String>,
    pub sources: Vec<SourceFile>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeSource {
    /// Blackboard's names for the files.
    Attempt,
    /// Canvas says that it was late, but not when it came.
    LateMark,
    Files,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    pub is_cut: bool,
}

/// How a score came to differ from the points of the checks that passed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Marking {
    pub person: Option<Person>,
    pub days_late: u32,
    /// The points that were taken off for that.
    pub late_penalty: f64,
    /// Given by hand, by the check's id.
    pub points: BTreeMap<String, f64>,
    pub adjustment: f64,
    pub is_score_by_hand: bool,
    pub comment: Option<String>,
}

/// A student on the roster.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Person {
    pub id: String,
    pub name: String,
    /// Among the roster's students. It is found anew whenever a roster is used.
    #[serde(skip)]
    pub row: usize,
}

impl HandIn {
    fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}

impl Marking {
    pub fn points_for(&self, heading: &Heading, result: &CheckResult) -> f64 {
        let earned = if result.status == Outcome::Passed { heading.points } else { 0.0 };
        self.points.get(&heading.id).copied().unwrap_or(earned)
    }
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
            Some(format!("{}: {first_line}", heading.title()))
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
        Self {
            student: student.into(),
            submission: submission.into(),
            score,
            reason,
            checks,
            hand_in: HandIn::default(),
            marking: None,
        }
    }

    pub fn is_absent(&self) -> bool {
        self.submission.is_empty()
    }

    /// As its student may see it.
    pub fn concealed(&self, headings: &[Heading]) -> Self {
        let mut checks = self.checks.clone();
        for (result, heading) in checks.iter_mut().zip(headings) {
            result.conceal(heading.hidden);
        }
        let reason = Self::new("", "", headings, checks.clone()).reason;
        Self { checks, reason, ..self.clone() }
    }

    pub fn tally(&self, status: Outcome) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

pub fn total_points<'a>(headings: impl IntoIterator<Item = &'a Heading>) -> f64 {
    // `sum` would make -0.0 of no points.
    rounded(headings.into_iter().fold(0.0, |sum, heading| sum + heading.points))
}

/// So that 0.1 and 0.2 make 0.3.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}
