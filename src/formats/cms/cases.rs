//! A CMS task's cases: those in input/ and output/, or else what gen/GEN makes.

use super::program_in;
use crate::error::{Error, Result};
use crate::formats::Loader;
use crate::formats::keys::Keys;
use crate::formats::package::{MAX_CASES, file_named_by};
use crate::model::{Case, Data, Generated, Problem, Program};
use crate::text::read_text;
use std::path::Path;

/// A run of successive cases.
pub struct Subtask {
    pub points: f64,
    pub case_count: usize,
}

/// A line of GEN that stands for a case.
enum Origin {
    Arguments(Vec<String>),
    Copy(String),
}

/// Gives `problem` its cases, and returns GEN's subtasks, if it has any.
pub fn read(loader: &Loader, config: &Keys, problem: &mut Problem) -> Result<Vec<Subtask>> {
    let root = problem.root.clone();
    let script = root.join("gen/GEN");
    let (origins, subtasks) = if script.is_file() { parse(&script)? } else { Default::default() };
    let stored = |kind: &str, index: usize| root.join(format!("{kind}/{kind}{index}.txt"));
    let count = match config.number("n_input")? {
        _ if !origins.is_empty() => origins.len(),
        Some(declared) => declared as usize,
        None => (0..).take_while(|&index| stored("input", index).exists()).count(),
    };
    if count > MAX_CASES {
        return Err(Error::at(&config.path, format!("has more than {MAX_CASES} cases")));
    }
    let generator = program_in(loader, &root, &["gen"], &["generator", "generatore"]);
    for index in 0..count {
        let (input, output) = (stored("input", index), stored("output", index));
        let input = match (origins.get(index), &generator) {
            _ if input.exists() => Data::File(input),
            (Some(Origin::Copy(name)), _) => Data::File(file_named_by(&config.path, name)?),
            (Some(Origin::Arguments(arguments)), Some(generator)) => {
                Generated::by(Program::source(generator), arguments.clone()).into()
            }
            _ => return Err(Error::at(&input, "is missing, and nothing in gen/ makes it")),
        };
        let answer = match &problem.solution {
            _ if output.exists() => Data::File(output),
            Some(solution) => Generated::by(solution.clone(), Vec::new()).into(),
            None => {
                return Err(Error::at(&output, "is missing, and sol/ has no solution to make it"));
            }
        };
        // The examples are a first subtask with no points, by custom.
        let is_sample =
            subtasks.first().is_some_and(|first| first.points == 0.0 && index < first.case_count);
        problem
            .cases
            .push(Case { is_sample, ..Case::new(format!("{index:03}"), input, Some(answer)) });
    }
    Ok(subtasks)
}

fn parse(script: &Path) -> Result<(Vec<Origin>, Vec<Subtask>)> {
    let mut origins = Vec::new();
    let mut subtasks: Vec<Subtask> = Vec::new();
    for (line, number) in read_text(script)?.lines().zip(1..) {
        let mistake = |cause: &str| Error::at(script, format!("line {number}: {cause}"));
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let comment = comment.trim();
        if let Some(points) = comment.strip_prefix("ST:") {
            if subtasks.is_empty() && !origins.is_empty() {
                return Err(mistake("the first subtask must come before every case"));
            }
            let points =
                points.trim().parse().map_err(|_| mistake("`ST:` needs a number of points"))?;
            subtasks.push(Subtask { points, case_count: 0 });
            continue;
        }
        origins.push(match comment.strip_prefix("COPY:") {
            Some(name) => Origin::Copy(name.trim().into()),
            None if arguments.trim().is_empty() => continue,
            None => Origin::Arguments(arguments.split_whitespace().map(String::from).collect()),
        });
        if let Some(subtask) = subtasks.last_mut() {
            subtask.case_count += 1;
        }
    }
    Ok((origins, subtasks))
}
