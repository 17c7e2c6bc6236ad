//! The package's data/: samples, secret cases and their groups.

use super::{Writer, portable};
use crate::engine::{Session, TestOptions, Trust};
use crate::error::{Context, Error, Result};
use crate::evaluate::CaseFile;
use crate::model::{Case, CaseScoring, Event, Group, Total};
use serde_json::{Value, json};
use std::fs::{self, File};

/// A folder under data/.
pub struct Folder<'a> {
    name: String,
    cases: Vec<&'a Case>,
    /// The group that scores its cases.
    group: Option<&'a Group>,
    /// Its test_group.yaml.
    keys: Value,
}

/// The error describes what the format cannot express.
pub fn groups<'a>(
    session: &Session<'a>,
    is_pass_fail: bool,
) -> std::result::Result<Vec<Folder<'a>>, String> {
    let problem = session.problem;
    let cases = TestOptions::default().select(problem).map_err(|_| "it has no test cases")?;
    let (samples, mut others): (Vec<&Case>, Vec<&Case>) =
        cases.iter().partition(|case| case.is_sample);
    let folder = |name: &str, cases, keys| Folder { name: name.into(), cases, group: None, keys };
    let mut folders = vec![folder("sample", samples.clone(), json!({}))];
    let Some(root) = problem.scoring.as_ref().filter(|_| !is_pass_fail) else {
        // The format insists on secret cases.
        folders.push(folder("secret", if others.is_empty() { samples } else { others }, json!({})));
        return Ok(folders);
    };
    let groups: Vec<&Group> = root.subgroups().collect();
    let name_of =
        |index: usize| format!("secret/{:02}-{}", index + 1, portable(&groups[index].name));
    for (index, group) in groups.iter().enumerate() {
        let mut keys =
            keys_of(group).map_err(|cause| format!("the group {} {cause}", group.name))?;
        let earlier = |name: &String| {
            let is_named =
                |other: &&Group| other.name == *name && aggregation(other) == "pass-fail";
            groups[..index].iter().position(is_named).map(name_of).ok_or_else(|| {
                format!(
                    "the group {} requires {name}, which is not an earlier all-or-nothing group",
                    group.name
                )
            })
        };
        if !group.requires.is_empty() {
            keys["require_pass"] =
                group.requires.iter().map(earlier).collect::<std::result::Result<_, _>>()?;
        }
        let is_member = |case: &&Case| group.cases().iter().any(|(name, _)| *name == case.name);
        others.retain(|case| !is_member(case));
        let members = cases.iter().copied().filter(is_member).collect();
        folders.push(Folder { group: Some(group), ..folder(&name_of(index), members, keys) });
    }
    if !others.is_empty() {
        folders.push(folder("secret/00-ungrouped", others, json!({"max_score": 0})));
    }
    folders.push(folder(
        "secret",
        Vec::new(),
        json!({"max_score": root.max_score.unwrap_or(0.0) as u64}),
    ));
    Ok(folders)
}

fn keys_of(group: &Group) -> std::result::Result<Value, &'static str> {
    let max_score = group
        .max_score
        .filter(|max_score| max_score.fract() == 0.0)
        .ok_or("needs a whole number of points")?;
    let mode = aggregation(group);
    let cases = group.cases();
    let worth = |(_, scoring): &(&str, CaseScoring)| match scoring {
        CaseScoring::UpTo { max_score, .. } => *max_score,
        _ => 0.0,
    };
    if matches!(group.total, Total::Max | Total::Average) {
        return Err("is scored in a way that the format lacks");
    }
    if mode != "pass-fail" && cases.iter().any(|case| worth(case) != worth(&cases[0])) {
        return Err("gives its cases unequal points");
    }
    Ok(json!({"max_score": max_score as u64, "score_aggregation": mode}))
}

fn aggregation(group: &Group) -> &'static str {
    match group.total {
        Total::Sum if group.max_score > Some(0.0) => "sum",
        Total::Min if group.max_score > Some(0.0) => "min",
        _ => "pass-fail",
    }
}

/// Tells the scripts around the jury what a checker's points mean for `case`: whether a part of
/// them counts, and how many are full marks. With no arguments, an output with points is rejected.
fn jury_arguments(group: Option<&Group>, case: &Case) -> Vec<String> {
    let Some(group) = group else { return Vec::new() };
    let counts_a_part = aggregation(group) != "pass-fail";
    match group.cases().into_iter().find(|(name, _)| *name == case.name) {
        Some((_, CaseScoring::UpTo { full_points, .. })) => {
            vec![if counts_a_part { "share" } else { "whole" }.into(), full_points.to_string()]
        }
        Some((_, CaseScoring::Unscored)) => vec!["whole".into(), "0".into()],
        _ => Vec::new(),
    }
}

/// The format orders cases by their names' bytes, so they are numbered if that order would differ.
fn file_names(cases: &[&Case]) -> Vec<String> {
    let name =
        |case: &&Case| portable(case.name.rsplit('/').next().unwrap_or_default()).replace('.', "_");
    let names: Vec<String> = cases.iter().map(name).collect();
    if names.is_sorted_by(|a, b| a < b) && names.iter().all(|name| name != "test_group") {
        return names;
    }
    let width = cases.len().to_string().len();
    names.iter().zip(1..).map(|(name, number)| format!("{number:0width$}-{name}")).collect()
}

impl Writer<'_> {
    /// Returns the size of the largest answer.
    pub(super) fn write_data(&mut self, folders: &[Folder]) -> Result<u64> {
        let session = self.session;
        let mut largest = 0;
        let has_jury = super::jury::has_jury(session);
        for folder in folders {
            let arguments_of = |case: &Case| {
                if has_jury {
                    jury_arguments(folder.group, case)
                } else {
                    super::jury::comparison_flags(session)
                }
            };
            let mut keys = folder.keys.clone();
            let shared_arguments =
                folder.cases.first().map(|case| arguments_of(case)).unwrap_or_default();
            if !shared_arguments.is_empty() {
                keys["output_validator_args"] = json!(shared_arguments);
            }
            if keys != json!({}) && !self.is_legacy {
                self.write_yaml(&format!("data/{}/test_group.yaml", folder.name), &keys)?;
            }
            for (case, name) in folder.cases.iter().zip(file_names(&folder.cases)) {
                (self.emit)(Event::Working(format!("writing {}", case.name)));
                let name = format!("data/{}/{name}", folder.name);
                if !has_jury && case.answer.is_none() {
                    return Err(Error::new(format!(
                        "{} has no answer, which the format requires",
                        case.name
                    )));
                }
                let mut own_keys = json!({});
                let own_arguments = arguments_of(case);
                if own_arguments != shared_arguments {
                    own_keys["output_validator_args"] = json!(own_arguments);
                }
                if let Some((_, arguments)) = session.settings.options_of(case).validations.first()
                {
                    own_keys["input_validator_args"] = json!(arguments);
                }
                if own_keys != json!({}) && !self.is_legacy {
                    self.write_yaml(&format!("{name}.yaml"), &own_keys)?;
                }
                largest = largest.max(self.write_case(case, &name)?);
            }
        }
        Ok(largest)
    }

    fn write_case(&self, case: &Case, name: &str) -> Result<u64> {
        let session = self.session;
        session.cancel.check()?;
        let ready = session.produce(case, Trust::Hashes, session.cancel)?;
        let mut size = 0;
        for (extension, data) in
            [("in", Some(&ready.case.input)), ("ans", ready.case.answer.as_ref())]
        {
            let case_file = data.map(|data| CaseFile::open(data, session.settings.cleans_cases()));
            let case_file = case_file.transpose()?;
            let path = self.root.join(format!("{name}.{extension}"));
            let case_file = case_file.unwrap_or_default();
            let file =
                fs::create_dir_all(path.with_file_name("")).and_then(|()| File::create(&path));
            size = file
                .and_then(|mut file| std::io::copy(&mut case_file.reader(), &mut file))
                .at(&path)?;
        }
        Ok(size)
    }
}
