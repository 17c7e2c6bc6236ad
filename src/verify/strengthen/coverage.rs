//! Which cases do the rejecting, and which reject nothing that those do not.

use crate::model::{Problem, Run};
use serde::Serialize;
use std::collections::{BTreeSet, HashMap};

#[derive(Serialize)]
pub struct Coverage {
    /// Together they reject all that every case does.
    pub needed: Vec<NeededCase>,
    /// The other secret cases.
    pub redundant: Vec<String>,
}

#[derive(Serialize)]
pub struct NeededCase {
    pub name: String,
    pub rejects: Vec<String>,
}

/// Takes the case that rejects the most of what is left, until nothing is. In a scored problem, a
/// solution must be rejected in each group in which it is now.
pub fn of<'a>(problem: &Problem, runs: impl Iterator<Item = &'a Run>) -> Option<Coverage> {
    let mut groups: HashMap<&str, Vec<&str>> = HashMap::new();
    for group in problem.scoring.iter().flat_map(|root| root.walk()) {
        for (case, _) in group.cases() {
            groups.entry(case).or_default().push(&group.name);
        }
    }
    let mut rejections: HashMap<&str, BTreeSet<(&str, &str)>> = HashMap::new();
    for run in runs {
        for case in run.cases.iter().filter(|case| case.verdict.is_failure()) {
            let own_groups = groups.get(&*case.name).map_or(&[""][..], Vec::as_slice);
            let pairs = own_groups.iter().map(|group| (&*run.solution, *group));
            rejections.entry(&case.name).or_default().extend(pairs);
        }
    }
    let mut left: BTreeSet<(&str, &str)> = rejections.values().flatten().copied().collect();
    let mut needed: Vec<NeededCase> = Vec::new();
    while !left.is_empty() {
        let rejecting =
            problem.cases.iter().filter_map(|case| Some((case, rejections.get(&*case.name)?)));
        let (case, pairs) =
            rejecting.rev().max_by_key(|(_, pairs)| pairs.intersection(&left).count())?;
        left.retain(|pair| !pairs.contains(pair));
        let mut rejects: Vec<String> =
            pairs.iter().map(|(solution, _)| (*solution).into()).collect();
        rejects.dedup();
        needed.push(NeededCase { name: case.name.clone(), rejects });
    }
    let secret_names = problem.cases.iter().filter(|case| !case.is_sample).map(|case| &case.name);
    let redundant = secret_names
        .filter(|name| needed.iter().all(|case| case.name != **name))
        .cloned()
        .collect();
    if needed.is_empty() { None } else { Some(Coverage { needed, redundant }) }
}
