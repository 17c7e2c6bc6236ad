//! How a scored problem's cases add up to points.

use super::{Program, Verdict};
use serde::{Deserialize, Serialize};

/// A group of cases and smaller groups. A problem's score is that of its outermost group.
#[derive(Debug, Clone, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub total: Total,
    pub passing: Passing,
    /// Replaces `total` and `passing`: it reads the members' results and prints the group's.
    pub grader: Option<(Program, Vec<String>)>,
    /// The members after a rejected one are left out.
    pub stops_on_reject: bool,
    /// A rejected group has no points, whatever its members have.
    pub must_pass_to_score: bool,
    /// It is judged, but the group around it takes no notice.
    pub is_ignored: bool,
    /// Groups whose cases must all be accepted for this one to be judged.
    pub requires: Vec<String>,
    /// The highest score that can be had, if that is known.
    pub max_score: Option<f64>,
    /// A score outside these bounds is the problem's fault.
    pub range: Option<(f64, f64)>,
    /// The lowest score is the best.
    pub is_minimised: bool,
}

#[derive(Debug, Clone)]
pub enum Member {
    /// A case may be in several groups.
    Case(String, CaseScoring),
    Group(Group),
}

/// How the members' scores make the group's.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Total {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// These points if every member is accepted.
    AllOrNothing(f64),
}

/// How the members' verdicts make the group's.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Passing {
    /// The group takes the most severe rejection among its members, not the first.
    pub is_by_worst: bool,
    /// The group is accepted if at least one member is.
    pub if_any_passes: bool,
    /// The group is accepted whatever its members get.
    pub always: bool,
}

/// What a case scores, given its verdict and the checker's score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CaseScoring {
    /// No points, whatever the checker says.
    Nothing,
    /// No points, so any that the checker gives are full marks.
    Unscored,
    /// Whatever points the checker gives, and it is accepted with any number of them.
    Open,
    /// It only passes or fails, and a checker's score is the problem's fault.
    PassFail,
    /// These scores, unless the checker gives an accepted output its own.
    Usually { accepted: f64, rejected: f64 },
    /// `max_score`, scaled by the checker's score. A checker that gives `full_points` earns all of it.
    UpTo { max_score: f64, full_points: f64 },
    /// The checker must give points.
    Unbounded,
}

/// The score that a checker gave an output.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CheckerScore {
    Points(f64),
    /// From 0 to 1.
    Share(f64),
    /// Why the score could not be read. This is an error only for a case that is scored.
    Unreadable(&'static str),
}

/// One solution on one group.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroupResult {
    pub name: String,
    /// 0 for the whole problem.
    pub depth: usize,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
    /// Its first failing case, or why it was skipped.
    pub message: Option<String>,
}

impl Group {
    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(..) => None,
        })
    }

    /// This group and all beneath it, outer ones first.
    pub fn walk(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.subgroups().flat_map(Self::walk)).collect()
    }

    /// The cases in it and beneath it, in order.
    pub fn cases(&self) -> Vec<(&str, CaseScoring)> {
        let mut cases = Vec::new();
        for member in &self.members {
            match member {
                Member::Case(name, scoring) => cases.push((name.as_str(), *scoring)),
                Member::Group(group) => cases.extend(group.cases()),
            }
        }
        cases
    }

    /// The error describes the first requirement that names no group, or is part of a cycle.
    pub fn validate(&self) -> Result<(), String> {
        let mut open = self.walk();
        for group in &open {
            let is_unknown = |name: &&String| open.iter().all(|other| other.name != **name);
            if let Some(name) = group.requires.iter().find(is_unknown) {
                return Err(format!("the group {} requires {name}, which is no group", group.name));
            }
        }
        // Remove each group that waits for no other. What is left is part of a cycle.
        let waits = |group: &Self, open: &[&Self]| {
            let is_open = |name: &String| open.iter().any(|other| other.name == *name);
            group.requires.iter().chain(group.subgroups().map(|inner| &inner.name)).any(is_open)
        };
        while let Some(index) = open.iter().position(|group| !waits(group, &open)) {
            open.remove(index);
        }
        match open.iter().find(|group| !group.requires.is_empty()) {
            Some(group) => Err(format!("the groups that {} requires form a circle", group.name)),
            None => Ok(()),
        }
    }
}

impl CaseScoring {
    /// Whether a checker's score can change what the case scores.
    pub fn uses_checker_score(self) -> bool {
        !matches!(
            self,
            Self::Nothing | Self::Unscored | Self::PassFail | Self::UpTo { max_score: 0.0, .. }
        )
    }
}

impl Total {
    pub fn of(self, scores: &[f64], all_pass: bool) -> f64 {
        let reduce = |pick: fn(f64, f64) -> f64| scores.iter().copied().reduce(pick);
        let sum = reduce(|a, b| a + b);
        let total = match self {
            Self::Sum => sum,
            Self::Average => sum.map(|sum| sum / scores.len() as f64),
            Self::Min => reduce(f64::min),
            Self::Max => reduce(f64::max),
            Self::AllOrNothing(points) => Some(if all_pass { points } else { 0.0 }),
        };
        total.unwrap_or(0.0)
    }
}
