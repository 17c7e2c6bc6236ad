//! What a problem's author declared of a solution.

use super::Verdict;
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Expectation {
    /// At least one case must get one of these.
    pub required: Vec<Verdict>,
    /// Cases may also get these.
    pub tolerated: Vec<Verdict>,
    /// The package's format has no MLE or OLE, so a declared RE or WA also covers them.
    pub is_coarse: bool,
    /// Only the verdict of the whole run must match, since the author's tools checked no more.
    pub is_of_whole_run: bool,
    /// Further demands, all of which apply.
    pub claims: Vec<Claim>,
    /// The cases on which the solution must finish well within the time limit.
    pub fits_time_on: Option<CaseSet>,
}

/// Some of a problem's cases.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub enum CaseSet {
    #[default]
    All,
    Some {
        /// As the author wrote it.
        pattern: String,
        /// The names of the cases and groups that match the pattern.
        names: BTreeSet<String>,
    },
}

/// One demand on a solution's results, such as an entry of submissions.yaml.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claim {
    pub scope: CaseSet,
    /// Every case must get one of these.
    pub permitted: Option<Vec<Verdict>>,
    /// At least one case must get one of these.
    pub required: Option<Vec<Verdict>>,
    /// The bounds of the score of the problem, or of each group in scope.
    pub score: Option<(f64, f64)>,
    /// The checker must say this of at least one case.
    pub message: Option<String>,
}

impl CaseSet {
    pub fn contains(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Some { names, .. } => names.contains(name),
        }
    }
}

impl Expectation {
    pub fn of(required: &[Verdict]) -> Self {
        Self::tolerating(required, &[])
    }

    pub fn tolerating(required: &[Verdict], others: &[Verdict]) -> Self {
        let tolerated = [&[Verdict::Accepted], others].concat();
        Self { required: required.to_vec(), tolerated, ..Self::default() }
    }

    /// Some points, but not all.
    pub fn partial() -> Self {
        Self::tolerating(&[Verdict::Partial], &Verdict::REJECTIONS)
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        let neutral = matches!(verdict, Verdict::Skipped | Verdict::Unchecked);
        neutral || self.requires(verdict) || self.is_among(&self.tolerated, verdict)
    }

    pub fn requires(&self, verdict: Verdict) -> bool {
        self.is_among(&self.required, verdict)
    }

    /// Whether `verdict` is one of `declared`, or is covered by one in a coarse format.
    pub fn is_among(&self, declared: &[Verdict], verdict: Verdict) -> bool {
        let stand_ins: &[Verdict] = match verdict {
            Verdict::MemoryLimit if self.is_coarse => &[Verdict::RuntimeError],
            Verdict::OutputLimit if self.is_coarse => {
                &[Verdict::RuntimeError, Verdict::WrongAnswer]
            }
            _ => &[],
        };
        declared.iter().any(|one| *one == verdict || stand_ins.contains(one))
    }

    /// Whether every case must be accepted.
    pub fn is_correct(&self) -> bool {
        self.required.iter().chain(&self.tolerated).all(|verdict| *verdict == Verdict::Accepted)
    }

    /// The required verdicts, as in `TLE|RE`.
    pub fn label(&self) -> String {
        Verdict::either(&self.required)
    }
}
