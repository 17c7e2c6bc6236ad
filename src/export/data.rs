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
    /// Its test_group.yaml.
    keys: Value,
}

/// The error describes what the format cannot express.
pub fn groups<'a>(session: &Session<'a>) -> std::result::Result<Vec<Folder<'a>>, String> {
    let problem = session.problem;
    let cases = TestOptions::default().select(problem).map_err(|_| "it has no test cases")?;
    let (samples, mut others): (Vec<&Case>, Vec<&Case>) =
        cases.iter().partition(|case| case.is_sample);
    let folder = |name: &str, cases, keys| Folder { name: name.into(), cases, keys };
    let mut folders = vec![folder("sample", samples.clone(), json!({}))];
    let Some(root) = &problem.scoring else {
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
            let is_named = |other: &&Group| {
                other.name == *name && matches!(other.total, Total::AllOrNothing(_))
            };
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
        folders.push(folder(
            &name_of(index),
            cases.iter().copied().filter(is_member).collect(),
            keys,
        ));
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
    let mode = match group.total {
        Total::Sum if max_score > 0.0 => "sum",
        Total::Min if max_score > 0.0 => "min",
        _ => "pass-fail",
    };
    let mut keys = json!({"max_score": max_score as u64, "score_aggregation": mode});
    let cases = group.cases();
    if mode != "pass-fail"
        && let Some(&(_, scoring)) = cases.first()
    {
        match scoring {
            CaseScoring::UpTo { full_points, .. }
                if cases.iter().all(|(_, other)| *other == scoring) =>
            {
                keys["output_validator_args"] = json!([full_points.to_string()]);
            }
            _ => return Err("gives its cases unequal points"),
        }
    }
    Ok(keys)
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
        let has_jury = session.settings.checker.is_some() || session.settings.interactor.is_some();
        for folder in folders {
            let mut keys = folder.keys.clone();
            if !has_jury && let Some(keys) = keys.as_object_mut() {
                keys.remove("output_validator_args");
                let flags =
                    Some(super::jury::comparison_flags(session)).filter(|flags| !flags.is_empty());
                keys.extend(flags.map(|flags| ("output_validator_args".into(), json!(flags))));
            }
            if keys != json!({}) && (folder.name != "sample" || !folder.cases.is_empty()) {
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
                largest = largest.max(self.write_case(case, &name)?);
            }
        }
        Ok(largest)
    }

    fn write_case(&self, case: &Case, name: &str) -> Result<u64> {
        let session = self.session;
        session.cancel.check()?;
        let ready = session.produce(case, Trust::Hashes, session.cancel)?;
        if let Some((_, arguments)) = session.settings.options_of(case).validations.first() {
            self.write_yaml(&format!("{name}.yaml"), &json!({"input_validator_args": arguments}))?;
        }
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
