//! Rules that a package sets for all of its cases, for a group or for one case.

use super::{Case, Data};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct CaseOptions {
    pub solution_arguments: Vec<String>,
    /// Passed to a checker or an interactor, after the file names.
    pub jury_arguments: Vec<String>,
    /// The calls to make on an input: a validator's index, and its arguments. A validator that is
    /// not listed is called once, without arguments.
    pub validations: Vec<(usize, Vec<String>)>,
    /// The only exit status with which a validator passes an input.
    pub valid_status: Option<i32>,
    /// Every exit status of the checker other than success means a wrong answer, never `JE`.
    pub checker_cannot_fail: bool,
    pub comparison: Option<Comparison>,
    /// Replaces the rule for white space that `comparison` has, or the usual one.
    pub spacing: Option<Spacing>,
    /// The parts of the problem's time and memory limits that the case gets, if not the whole.
    pub time_share: Option<f64>,
    pub memory_share: Option<f64>,
    /// Line ends and byte order marks are part of the data.
    pub is_verbatim: bool,
    /// A folder whose contents the solution finds in its working folder.
    #[serde(serialize_with = "super::path_bytes::serialize_optional")]
    pub files: Option<PathBuf>,
}

impl CaseOptions {
    pub const PLAIN: &Self = &Self {
        solution_arguments: Vec::new(),
        jury_arguments: Vec::new(),
        validations: Vec::new(),
        valid_status: None,
        checker_cannot_fail: false,
        comparison: None,
        spacing: None,
        time_share: None,
        memory_share: None,
        is_verbatim: false,
        files: None,
    };
}

/// How much of the white space must agree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Spacing {
    /// All but that at the end of a line or of the text.
    Lines,
    /// All but that at either end of a line or of the text.
    TrimmedLines,
    /// Only the line ends, apart from those at the end of the text.
    WordsOfLines,
    /// The same, and empty lines are ignored.
    WordsOfFilledLines,
    Free,
    Identical,
}

/// A comparison by tokens, in which a tolerance also covers integers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, serde::Deserialize)]
pub struct Comparison {
    pub is_case_sensitive: bool,
    pub is_space_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// How a time limit relates to the times of the problem's own solutions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Timing {
    /// The limit is this many times the slowest run that must fit.
    pub accepted_margin: f64,
    /// A solution that is too slow needs this many times the limit.
    pub slow_margin: f64,
    /// An inferred limit is a multiple of these seconds.
    pub resolution: f64,
}

impl Timing {
    /// The time limit, in seconds, for a problem whose slowest accepted run took this long.
    pub fn limit_for(&self, slowest_seconds: f64) -> f64 {
        let steps = (slowest_seconds * self.accepted_margin / self.resolution - 1e-9).ceil();
        (steps.max(1.0) * self.resolution * 1000.0).round().max(1.0) / 1000.0
    }
}

/// A test of the problem's own validators or checker.
#[derive(Debug, Clone)]
pub struct ValidatorTest {
    pub case: Case,
    /// The output that the checker is tested on. If `None`, the validators are tested on the input.
    pub output: Option<Data>,
    pub should_pass: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_the_next_multiple_of_the_resolution() {
        let timing = |resolution| Timing { accepted_margin: 2.0, slow_margin: 1.5, resolution };
        assert_eq!(timing(1.0).limit_for(0.0), 1.0);
        assert_eq!(timing(1.0).limit_for(1.0), 2.0);
        assert_eq!(timing(1.0).limit_for(1.01), 3.0);
        assert_eq!(timing(0.1).limit_for(0.15), 0.3);
    }
}
