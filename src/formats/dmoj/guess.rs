//! The cases of an init.yml that does not list them, found by the names of the archive's files.

use crate::error::{Context, Error, Result};
use crate::formats::keys::Keys;
use crate::os::with_slashes;
use crate::text::natural_order;
use regex::{Regex, RegexBuilder};
use serde_json::{Map, Value, json};
use std::path::Path;

/// The last number in a name is the case's, and one just before it is the batch's.
const NUMBERS: &str = r"^.*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

struct FoundCase {
    batch: Option<String>,
    number: String,
    files: Map<String, Value>,
}

/// The entries that `test_cases` would have.
pub fn entries(config: &Keys, folder: &Path) -> Result<Vec<Keys>> {
    let formats = config.inner("test_cases")?;
    let mut cases: Vec<FoundCase> = Vec::new();
    let names = file_names(folder)?;
    for (role, key) in [("in", "input_format"), ("out", "output_format")] {
        let own = formats.text(key)?;
        let pattern = pattern(own.as_deref().unwrap_or(NUMBERS), config)?;
        for name in &names {
            let lowercase = name.to_lowercase();
            let has_role = lowercase.starts_with(role) || lowercase.contains(&format!(".{role}"));
            let Some(found) = pattern.captures(name).filter(|_| own.is_some() || has_role) else {
                continue;
            };
            let part =
                |group: &str| Some(found.name(group)?.as_str().trim_start_matches('0').to_owned());
            let batch = part("batch");
            let number = part("case")
                .ok_or_else(|| formats.refuse(key, "a pattern with a group named case"))?;
            let place = cases.iter().position(|case| case.batch == batch && case.number == number);
            let place = place.unwrap_or_else(|| {
                cases.push(FoundCase { batch, number, files: Map::new() });
                cases.len() - 1
            });
            cases[place].files.insert(role.into(), name.clone().into());
        }
    }
    let order = |case: &FoundCase| {
        format!("{} {}", case.batch.as_ref().unwrap_or(&case.number), case.number)
    };
    cases.sort_by(|a, b| natural_order(&order(a), &order(b)));

    let mut points = formats.names("case_points")?.into_iter();
    let mut entries = Vec::new();
    for batch in cases.chunk_by(|a, b| a.batch.is_some() && a.batch == b.batch) {
        let files: Vec<_> = batch.iter().map(|case| &case.files).collect();
        let entry =
            if batch[0].batch.is_some() { json!({"batched": files}) } else { json!(files[0]) };
        let mut entry = config.of("test_cases", &entry)?;
        entry.map.extend(points.next().map(|points| ("points".to_owned(), points.into())));
        entries.push(entry);
    }
    Ok(entries)
}

fn pattern(text: &str, config: &Keys) -> Result<Regex> {
    let built = RegexBuilder::new(&format!("^(?:{text})")).case_insensitive(true).build();
    built.map_err(|error| Error::at(&config.path, error))
}

/// The paths of the files beneath `folder`, from it.
fn file_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let mut pending = vec![folder.to_owned()];
    while let Some(inner) = pending.pop() {
        for path in crate::formats::entries(&inner)? {
            if path.symlink_metadata().at(&path)?.is_dir() {
                pending.push(path);
            } else {
                names.push(with_slashes(path.strip_prefix(folder).unwrap_or(&path)));
            }
        }
    }
    Ok(names)
}
