//! Polygon's points, groups and dependencies.

use super::xml::{all, number};
use crate::model::{Case, Group, Member, Total, Worth};
use roxmltree::Node;

const PERCENT: &str = "treat-points-from-checker-as-percent";
/// The group of the tests that name none.
const UNGROUPED: &str = "tests";

/// `None` if nothing has points.
pub fn read(top: Node, testset: Node, cases: &[Case]) -> Result<Option<Group>, String> {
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
    let named = |name: &str| Group { name: name.into(), most: Some(0.0), ..Group::default() };
    let mut groups: Vec<Group> =
        declared.iter().map(|node| named(node.attribute("name").unwrap_or_default())).collect();
    for (test, case) in all(testset, "tests/test").iter().zip(cases) {
        let name = test.attribute("group").filter(|name| !name.is_empty()).unwrap_or(UNGROUPED);
        let place = groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
            groups.push(named(name));
            groups.len() - 1
        });
        let most = points(test)?.unwrap_or(0.0);
        let worth = match is_percent {
            true => Worth::UpTo { most, full_mark: 100.0 },
            false if most > 0.0 => Worth::UpTo { most, full_mark: most },
            false => Worth::Nothing,
        };
        groups[place].members.push(Member::Case(case.name.clone(), worth));
        groups[place].most = groups[place].most.map(|sum| sum + most);
    }
    for (group, node) in groups.iter_mut().zip(&declared) {
        let dependencies = all(*node, "dependencies/dependency");
        let names = dependencies.iter().filter_map(|node| node.attribute("group"));
        group.requires = names.map(String::from).collect();
        match node.attribute("points-policy") {
            Some("complete-group") => {
                group.most = points(node)?.filter(|points| *points > 0.0).or(group.most);
                group.total = Total::AllOrNothing(group.most.unwrap_or(0.0));
            }
            None | Some("each-test") => {}
            Some(other) => return Err(format!("the points policy {other} is not known")),
        }
    }
    let most: f64 = groups.iter().filter_map(|group| group.most).sum();
    let members = groups.into_iter().map(Member::Group).collect();
    let root = Group { members, most: Some(most), ..Group::default() };
    root.validate()?;
    Ok((most > 0.0).then_some(root))
}
