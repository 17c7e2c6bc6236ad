//! CMS's score types `Sum` and `GroupMin`.

use super::cases::Subtask;
use crate::error::Result;
use crate::formats::keys::Keys;
use crate::formats::package::score_by;
use crate::model::{Case, CaseScoring, Group, Member, Problem, Total};
use regex::Regex;
use serde_json::Value;

const PARAMETERS: &str = "score_type_parameters";

/// A score type in task.yaml outranks the `subtasks` of GEN.
pub fn read(config: &Keys, subtasks: Vec<Subtask>, problem: &mut Problem) -> Result<()> {
    let cases = &problem.cases;
    let declared = config.get(PARAMETERS).and(config.text("score_type")?);
    let groups = match declared.as_deref() {
        Some("Sum") => vec![summed(config.number(PARAMETERS)?.unwrap_or(0.0), cases)],
        Some("GroupMin") => declared_groups(config, cases)?,
        Some(_) => {
            return Err(config.refuse("score_type", "Sum or GroupMin; others are not supported"));
        }
        None if subtasks.is_empty() => {
            let total = config.number("total_value")?.unwrap_or(100.0);
            vec![summed(total / cases.len().max(1) as f64, cases)]
        }
        None => {
            let mut rest = cases.iter();
            let group = |(index, subtask): (usize, &Subtask)| {
                by_worst_case(index, subtask.points, rest.by_ref().take(subtask.case_count))
            };
            subtasks.iter().enumerate().map(group).collect()
        }
    };
    score_by(groups, problem, &config.path)
}

/// Each subtask is its points, and then a number of cases or a pattern of their names.
fn declared_groups(config: &Keys, cases: &[Case]) -> Result<Vec<Group>> {
    let mut rest = cases.iter();
    let mut group = |(index, subtask): (usize, &Value)| {
        let points = subtask.get(0)?.as_f64()?;
        let Value::String(pattern) = subtask.get(1)? else {
            let count = subtask.get(1)?.as_u64()? as usize;
            return Some(by_worst_case(index, points, rest.by_ref().take(count)));
        };
        let pattern = Regex::new(&format!("^(?:{pattern})")).ok()?;
        Some(by_worst_case(index, points, cases.iter().filter(|case| pattern.is_match(&case.name))))
    };
    let subtasks = config.get(PARAMETERS).and_then(Value::as_array);
    let groups =
        subtasks.and_then(|subtasks| subtasks.iter().enumerate().map(&mut group).collect());
    groups.ok_or_else(|| config.refuse(PARAMETERS, "a list of pairs, such as [[40, 5], [60, 10]]"))
}

fn summed(points_each: f64, cases: &[Case]) -> Group {
    Group {
        name: "cases".into(),
        members: worth(points_each, cases.iter()),
        // Thirds of 100 do not quite add up to it.
        max_score: Some((points_each * cases.len() as f64 * 1e9).round() / 1e9),
        ..Group::default()
    }
}

fn by_worst_case<'a>(index: usize, points: f64, cases: impl Iterator<Item = &'a Case>) -> Group {
    Group {
        name: format!("subtask {}", index + 1),
        members: worth(points, cases),
        total: Total::Min,
        max_score: Some(points),
        ..Group::default()
    }
}

fn worth<'a>(max_score: f64, cases: impl Iterator<Item = &'a Case>) -> Vec<Member> {
    let scoring = CaseScoring::UpTo { max_score, full_points: 1.0 };
    cases.map(|case| Member::Case(case.name.clone(), scoring)).collect()
}
