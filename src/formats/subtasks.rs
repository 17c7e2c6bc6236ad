//! The `[[groups]]` of problem.toml.

use crate::model::{Case, CaseOptions, CaseScoring, Group, Member, Problem, Total};
use glob::Pattern;
use serde::Deserialize;
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subtask {
    name: String,
    points: f64,
    /// Names, globs or folders. By default, the folder of the group's name.
    cases: Option<Vec<String>>,
    #[serde(default)]
    scoring: Scoring,
    #[serde(default)]
    requires: Vec<String>,
    #[serde(default)]
    validator_args: Vec<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scoring {
    #[default]
    All,
    Sum,
    Min,
}

pub fn apply(subtasks: &[Subtask], problem: &mut Problem) -> Result<(), String> {
    if subtasks.is_empty() {
        return Ok(());
    }
    let mut root =
        Group { max_score: Some(subtasks.iter().map(|s| s.points).sum()), ..Group::default() };
    for subtask in subtasks {
        if subtask.name.is_empty() || root.subgroups().any(|other| other.name == subtask.name) {
            return Err(format!("each group needs a name of its own, unlike {:?}", subtask.name));
        }
        let group = subtask.group(&mut problem.cases);
        root.members.push(Member::Group(
            group.map_err(|cause| format!("the group {} {cause}", subtask.name))?,
        ));
    }
    root.validate()?;
    let grouped: Vec<&str> = root.cases().into_iter().map(|(name, _)| name).collect();
    let stray =
        problem.cases.iter().find(|case| !case.is_sample && !grouped.contains(&&*case.name));
    problem
        .warnings
        .extend(stray.map(|case| format!("{} is in no group, so it earns no points", case.name)));
    problem.scoring = Some(root);
    Ok(())
}

impl Subtask {
    fn group(&self, cases: &mut [Case]) -> Result<Group, String> {
        if !(0.0..=1e9).contains(&self.points) {
            return Err(format!("has {} points; they must be from 0 to 1e9", self.points));
        }
        let mut is_chosen = vec![false; cases.len()];
        for wanted in self.cases.clone().unwrap_or_else(|| vec![Pattern::escape(&self.name)]) {
            let matching = Case::matching(cases, &wanted);
            if matching.is_empty() {
                return Err(format!("names {wanted:?}, which matches no case"));
            }
            matching.into_iter().for_each(|index| is_chosen[index] = true);
        }
        let count = is_chosen.iter().filter(|is_chosen| **is_chosen).count();
        let up_to = |max_score| CaseScoring::UpTo { max_score, full_points: 1.0 };
        let (total, scoring) = match self.scoring {
            _ if count == 0 => return Err("has no cases".into()),
            Scoring::All => (Total::AllOrNothing(self.points), up_to(0.0)),
            Scoring::Sum => (Total::Sum, up_to(self.points / count as f64)),
            Scoring::Min => (Total::Min, up_to(self.points)),
        };
        let mut members = Vec::new();
        for (case, _) in cases.iter_mut().zip(is_chosen).filter(|(_, is_chosen)| *is_chosen) {
            members.push(Member::Case(case.name.clone(), scoring));
            if !self.validator_args.is_empty() {
                let case_options: &mut CaseOptions =
                    Arc::make_mut(case.case_options.get_or_insert_default());
                case_options.validations.push((0, self.validator_args.clone()));
            }
        }
        let name = self.name.clone();
        let requires = self.requires.clone();
        Ok(Group {
            name,
            members,
            total,
            requires,
            max_score: Some(self.points),
            ..Group::default()
        })
    }
}
