//! Makes a folder for a problem that came from a web page.

use crate::error::Result;
use crate::formats::cph::Task;
use crate::model::Settings;
use crate::text::read_toml;
use crate::workspace::file_transaction::{FileTransaction, is_vacant, quoted};
use crate::workspace::new::{MARKER, Starter, sample_path};
use std::path::{Path, PathBuf};

const LONGEST_NAME: usize = 60;
const LONGEST_TEXT: usize = 2000;
/// A folder called so would change how the one above it is read.
const RESERVED: [&str; 10] =
    ["test", "tests", "samples", "problems", "solutions", "in", "out", "input", "output", "data"];

pub struct Imported {
    pub folder: PathBuf,
    /// False if the problem was there already, in which case nothing was written.
    pub is_new: bool,
    pub settings: Settings,
    pub warnings: Vec<String>,
}

/// What tells one problem from another of the same name.
#[derive(PartialEq, serde::Deserialize)]
struct Source {
    title: String,
    origin: Option<String>,
}

/// The folder goes in `parent` or, for one of a contest's problems, in the contest's folder there.
pub fn import(task: &Task, parent: &Path, starter: &Starter) -> Result<Imported> {
    let short = |text: &str| text.chars().take(LONGEST_TEXT).collect::<String>();
    let origin = task.url.as_deref().filter(|url| !url.is_empty()).map(short);
    let source = Source { title: short(&task.name), origin };
    let is_part_of_contest = task.batch.as_ref().is_some_and(|batch| batch.size > 1);
    let parent = if is_part_of_contest {
        parent.join(folder_name(task.group.as_deref().unwrap_or_default(), "contest"))
    } else {
        parent.to_owned()
    };
    let name = folder_name(&task.name, "problem");
    let holds_it =
        |folder: &Path| read_toml(&folder.join(MARKER)).is_ok_and(|there: Source| there == source);
    let mut folder = parent.join(&name);
    for number in 2.. {
        if is_vacant(&folder) || holds_it(&folder) {
            break;
        }
        folder = parent.join(format!("{name}-{number}"));
    }
    let (settings, warnings) = task.settings();
    let is_new = is_vacant(&folder);
    if is_new {
        let mut transaction = FileTransaction::default();
        starter.write(&mut transaction, &folder)?;
        for (index, test) in task.tests.iter().enumerate() {
            for (extension, text) in [("in", &test.input), ("out", &test.output)] {
                // An interactive problem's samples are the two sides of a dialogue, not cases.
                let path = if task.interactive == Some(true) {
                    folder.join(format!("dialogues/{}-{extension}.txt", index + 1))
                } else {
                    sample_path(&folder, index, extension)
                };
                transaction.write(&path, text.as_bytes())?;
            }
        }
        transaction.write(&folder.join(MARKER), marker(&source, &settings).as_bytes())?;
        transaction.commit();
    }
    Ok(Imported { folder, is_new, settings, warnings })
}

fn marker(source: &Source, settings: &Settings) -> String {
    let keys = [
        ("title", Some(quoted(&source.title))),
        ("origin", source.origin.as_deref().map(quoted)),
        ("time_limit", settings.time_limit.map(|seconds| seconds.to_string())),
        ("memory_limit", settings.memory_limit.map(|size| size.to_string())),
        ("input_file", settings.input_file.as_deref().map(quoted)),
        ("output_file", settings.output_file.as_deref().map(quoted)),
    ];
    keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect()
}

/// The letters and digits of `text`, in lower case, with dashes between its words.
fn folder_name(text: &str, fallback: &str) -> String {
    let text = text.replace(['\'', '’'], "").to_lowercase();
    let words = text.split(|character: char| !character.is_alphanumeric());
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    name.truncate((0..=LONGEST_NAME).rfind(|&end| name.is_char_boundary(end)).unwrap_or(0));
    match name.trim_end_matches('-') {
        "" => fallback.into(),
        name if RESERVED.contains(&name) => format!("{name}-{fallback}"),
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_one_plain_folder() {
        let pairs = [
            ("G. Castle's Defense (hard)", "g-castles-defense-hard"),
            ("../../.ssh/x", "ssh-x"),
            ("-rf $(x)\n\0", "rf-x"),
            ("А. Арбуз", "а-арбуз"),
            ("..", "problem"),
            ("Tests", "tests-problem"),
        ];
        for (text, name) in pairs {
            assert_eq!(folder_name(text, "problem"), name);
        }
        assert_eq!(folder_name(&"ク".repeat(500), "problem"), "ク".repeat(20));
    }
}
