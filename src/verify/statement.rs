//! Checks that the samples printed in a statement are the sample cases.

use crate::error::Result;
use crate::model::{Case, Data};
use crate::text::read_text;
use std::path::Path;

/// Warnings about `samples`, which are already generated.
pub fn compare(statement: &Path, samples: &[&Case]) -> Result<Vec<String>> {
    let text = read_text(statement)?;
    let blocks = code_blocks(&text);
    let mut warnings = Vec::new();
    let mut sample_texts = Vec::new();
    for case in samples {
        for (role, data) in [("input", Some(&case.input)), ("answer", case.answer.as_ref())] {
            let Some(Ok(sample)) = data.and_then(Data::path).map(read_text) else {
                continue;
            };
            let sample = trimmed(sample.lines());
            if !sample.is_empty() && !blocks.iter().any(|(_, block)| *block == sample) {
                warnings.push(format!("the {role} of {} is not in the statement", case.name));
            }
            sample_texts.push(sample);
        }
    }
    let strays = blocks.iter().filter(|(label, block)| {
        matches!(*label, "input" | "output") && !sample_texts.contains(block)
    });
    let first_line =
        |block: &str| block.lines().next().unwrap_or_default().chars().take(40).collect::<String>();
    warnings.extend(strays.map(|(label, block)| {
        format!(
            "the statement's sample {label} that starts {:?} is in no sample case",
            first_line(block)
        )
    }));
    Ok(warnings)
}

/// Each fenced or indented block, with its label.
fn code_blocks(markdown: &str) -> Vec<(&str, String)> {
    let mut blocks = Vec::new();
    let mut lines = markdown.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence)) {
            blocks.push((
                line[fence.len()..].trim(),
                trimmed(lines.by_ref().take_while(|line| !line.starts_with(fence))),
            ));
        } else if line.starts_with("    ") {
            let rest = std::iter::from_fn(|| lines.next_if(|line| line.starts_with("    ")));
            blocks.push(("", trimmed(std::iter::once(line).chain(rest).map(|line| &line[4..]))));
        }
    }
    blocks
}

fn trimmed<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end().to_owned()
}
