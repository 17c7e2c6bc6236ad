//! Makes a folder for a problem that came from a web page.

use super::place::place_for;
use crate::error::Result;
use crate::formats::saved::cph::Task;
use crate::model::Settings;
use crate::text::read_toml;
use crate::workspace::file_transaction::{FileTransaction, is_vacant, quoted};
use crate::workspace::new::{MARKER, sample_path};
use crate::workspace::starter::{Facts, Starter};
use std::path::{Path, PathBuf};

const LONGEST_TEXT: usize = 2000;

pub struct Imported {
    pub folder: PathBuf,
    /// The starter file, or where it would be.
    pub solution: PathBuf,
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

/// The folder goes in `parent`, at the place that `pattern` gives.
pub fn import(
    task: &Task,
    parent: &Path,
    pattern: Option<&str>,
    starter: &Starter,
) -> Result<Imported> {
    let short = |text: &str| text.chars().take(LONGEST_TEXT).collect::<String>();
    let origin = task.url.as_deref().filter(|url| !url.is_empty()).map(short);
    let source = Source { title: short(&task.name), origin };
    let place = parent.join(place_for(task, pattern));
    let holds_it =
        |folder: &Path| read_toml(&folder.join(MARKER)).is_ok_and(|there: Source| there == source);
    let mut folder = place.clone();
    for number in 2.. {
        if is_vacant(&folder) || holds_it(&folder) {
            break;
        }
        let name = place.file_name().unwrap_or_default().display();
        folder = place.with_file_name(format!("{name}-{number}"));
    }
    let (settings, mut warnings) = task.settings();
    if settings.is_interactive {
        warnings.push("the problem is interactive; play it by hand with `judge run`, or test it with --interactor".into());
    }
    let is_new = is_vacant(&folder);
    if is_new {
        let mut transaction = FileTransaction::default();
        let facts = Facts {
            title: &source.title,
            url: source.origin.as_deref().unwrap_or_default(),
            contest: task.group.as_deref().unwrap_or_default(),
            limits: settings.limits(),
        };
        starter.write(&mut transaction, &folder, &facts)?;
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
    Ok(Imported { solution: folder.join(&starter.file_name), folder, is_new, settings, warnings })
}

fn marker(source: &Source, settings: &Settings) -> String {
    let keys = [
        ("title", Some(quoted(&source.title))),
        ("origin", source.origin.as_deref().map(quoted)),
        ("time_limit", settings.time_limit.map(|seconds| seconds.to_string())),
        ("memory_limit", settings.memory_limit.map(|size| size.to_string())),
        ("interactive", if settings.is_interactive { Some("true".into()) } else { None }),
        ("input_file", settings.input_file.as_deref().map(quoted)),
        ("output_file", settings.output_file.as_deref().map(quoted)),
    ];
    keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect()
}
