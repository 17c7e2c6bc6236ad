//! What a problem's author declared of a solution.

use super::Verdict;
use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Expectation {
    /// At least one case must get one of these.
    pub required: Vec<Verdict>,
    /// Cases may also get these.
    pub tolerated: Vec<Verdict>,
    /// The author had no words for MLE and OLE, so other verdicts stand for them.
    pub is_coarse: bool,
    /// The author's tools stopped at the verdict of the whole run, so that is enough.
    pub is_of_whole_run: bool,
    /// Further demands, all of which apply.
    pub claims: Vec<Claim>,
    /// The cases on which the time limit must leave it room.
    pub fits_time_on: Option<CaseSet>,
}

/// Some of a problem's cases.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum CaseSet {
    #[default]
    All,
    Some {
        /// As the author wrote it.
        pattern: String,
        /// Of the cases and the groups that match.
        names: BTreeSet<String>,
    },
}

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
