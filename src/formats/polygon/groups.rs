//! Polygon's points, groups and dependencies.

use super::xml::{all, number};
use crate::model::{Case, CaseScoring, Group, Member, Total};
use roxmltree::Node;

const PERCENT: &str = "treat-points-from-checker-as-percent";
/// The group of the tests that name none.
const UNGROUPED: &str = "tests";

/// `None` if nothing has points, and the jury gives none of its own accord.
pub fn read(
    top: Node,
    testset: Node,
    cases: &[Case],
    jury_gives_points: bool,
) -> Result<Option<Group>, String> {
    let points = |node: &Node| match number::<f64>("points", node.attribute("points"))? {
        Some(points) if !points.is_finite() || points < 0.0 => Err(format!("points is {points}")),
        points => Ok(points),
    };
    let is_set = |node: &Node| {
        node.attribute(PERCENT) == Some("true")
            || (node.attribute("name"), node.attribute("value")) == (Some(PERCENT), Some("true"))
    };
    let is_percent = top.descendants().any(|node| is_set(&node));
    let declared = all(testset, "groups/group");
    let named = |name: &str| Group { name: name.into(), max_score: Some(0.0), ..Group::default() };
    let mut groups: Vec<Group> =
        declared.iter().map(|node| named(node.attribute("name").unwrap_or_default())).collect();
    for (test, case) in all(testset, "tests/test").iter().zip(cases) {
        let name = test.attribute("group").filter(|name| !name.is_empty()).unwrap_or(UNGROUPED);
        let place = groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
            groups.push(named(name));
            groups.len() - 1
        });
        let max_score = points(test)?.unwrap_or(0.0);
        let scoring = if is_percent {
            CaseScoring::UpTo { max_score, full_points: 100.0 }
        } else if max_score > 0.0 {
            CaseScoring::UpTo { max_score, full_points: max_score }
        } else {
            CaseScoring::Nothing
        };
        groups[place].members.push(Member::Case(case.name.clone(), scoring));
        groups[place].max_score = groups[place].max_score.map(|sum| sum + max_score);
    }
    for (group, node) in groups.iter_mut().zip(&declared) {
        let dependencies = all(*node, "dependencies/dependency");
        let names = dependencies.iter().filter_map(|node| node.attribute("group"));
        group.requires = names.map(String::from).collect();
        match node.attribute("points-policy") {
            Some("complete-group") => {
                group.max_score = points(node)?.filter(|points| *points > 0.0).or(group.max_score);
                group.total = Total::AllOrNothing(group.max_score.unwrap_or(0.0));
            }
            None | Some("each-test") => {}
            Some(other) => return Err(format!("the points policy {other} is not known")),
        }
    }
    let max_score: f64 = groups.iter().filter_map(|group| group.max_score).sum();
    let is_open = max_score == 0.0 && jury_gives_points;
    for group in &mut groups {
        if is_open {
            rescore(group, CaseScoring::Open);
            group.total = Total::Sum;
            group.max_score = None;
        } else if group.max_score == Some(0.0) && !is_percent {
            rescore(group, CaseScoring::Unscored);
        }
    }
    let members = groups.into_iter().map(Member::Group).collect();
    let mut root = Group { members, ..Group::default() };
    root.validate()?;
    if !is_open {
        root.max_score = Some(max_score);
    }
    if max_score > 0.0 || is_open { Ok(Some(root)) } else { Ok(None) }
}

fn rescore(group: &mut Group, new: CaseScoring) {
    for member in &mut group.members {
        if let Member::Case(_, scoring) = member {
            *scoring = new;
        }
    }
}
