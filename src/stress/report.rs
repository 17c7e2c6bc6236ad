//! A stress test as text and as JSON.

use super::reduce::LARGEST_INPUT;
use super::{Cast, Ending, Fault, Reduction, Saved, Search};
use crate::diff;
use crate::engine::Session;
use crate::error::Result;
use crate::model::{CaseResult, Program, Verdict};
use crate::report::{Line, Tone, View, failure, run, short_path};
use crate::text::count;
use serde::Serialize;

const INPUT_LINES: u64 = 24;
const FAULT_LINES: usize = 40;

/// The JSON's `failure`.
#[derive(Serialize)]
pub struct Record {
    pub seed: Option<u64>,
    pub size: Option<u64>,
    verdict: Verdict,
    message: Option<String>,
    input: Option<String>,
    path: Option<String>,
    original_path: Option<String>,
    original_bytes: Option<usize>,
    validated: bool,
    shrinking: Ending,
}

impl Record {
    pub fn of_fault(fault: &Fault, input: Option<&[u8]>) -> Self {
        Self {
            seed: None,
            size: None,
            verdict: fault.verdict,
            message: Some(fault.message.clone()),
            input: input.map(|input| String::from_utf8_lossy(input).into()),
            path: None,
            original_path: None,
            original_bytes: input.map(<[u8]>::len),
            validated: false,
            shrinking: Ending::Skipped,
        }
    }

    pub fn of(reduction: &Reduction, saved: Option<&Saved>, validated: bool) -> Self {
        let best = &reduction.best;
        let original = saved.and_then(|saved| saved.original.as_deref());
        Self {
            seed: None,
            size: None,
            verdict: best.result.verdict,
            message: best.result.message.clone(),
            input: Some(String::from_utf8_lossy(&best.input).into()),
            path: saved.map(|saved| saved.input.display().to_string()),
            original_path: original.map(|path| path.display().to_string()),
            original_bytes: Some(reduction.original.input.len()),
            validated,
            shrinking: reduction.ending,
        }
    }

    /// The original was the user's own file, and is the case itself if nothing new was saved.
    pub fn was_read_from(&mut self, path: &std::path::Path) {
        let path = path.display().to_string();
        self.path.get_or_insert_with(|| path.clone());
        self.original_path = Some(path);
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }
}

#[derive(Serialize)]
pub struct Document {
    pub tried: u64,
    pub failure: Option<Record>,
}

/// A learner's folder borrows programs from a problem that may lie in the cache.
pub fn label(session: &Session, program: &Program) -> String {
    let base = session.problem.base.as_ref().filter(|base| base.is_bundled);
    let within = base.and_then(|base| program.path()?.strip_prefix(base.root.parent()?).ok());
    within.map_or_else(|| session.label(program), |path| path.display().to_string())
}

/// Which programs play which part, and under what rules.
pub fn heading(session: &Session, cast: &Cast) -> Result<Vec<Line>> {
    let problem = session.problem;
    let bundled = if problem.is_bundled { " (bundled)" } else { "" };
    let title = Line::new(Tone::Strong, session.label(&cast.solution))
        .with(Tone::Plain, " on ")
        .with(Tone::Strong, &problem.name)
        .with(Tone::Plain, bundled);
    let roles = [
        ("generator", cast.generator.as_ref()),
        ("reference", cast.reference.as_ref()),
        ("validator", problem.validators.first()),
    ];
    let roles = roles.map(|(role, program)| match program {
        Some(program) => format!("{role} {}", label(session, program)),
        None => format!("no {role}"),
    });
    let case_options =
        [run::rules(&session.settings), run::isolation(&session.host.protections()?)];
    Ok(vec![
        title,
        Line::new(Tone::Faint, roles.join(" · ")),
        Line::new(Tone::Faint, case_options.join(" · ")),
    ])
}

/// As in `3 lines, 14 bytes`.
pub fn size_of(input: &[u8]) -> String {
    let lines = input.split_inclusive(|&byte| byte == b'\n').count();
    format!("{}, {}", count(lines, "line"), count(input.len(), "byte"))
}

pub fn fault(fault: &Fault, input: Option<&[u8]>, view: View) -> Vec<Line> {
    let mut lines = failure::message(&fault.message, Tone::Plain, FAULT_LINES);
    let excerpt = input.and_then(|input| diff::head(input, INPUT_LINES).ok());
    lines.extend(excerpt.iter().flat_map(|excerpt| failure::excerpt("input", excerpt, None, view)));
    lines
}

/// The shrunk case with its diff, how it came about, and where it is.
pub fn reduction(
    reduction: &Reduction,
    saved: Option<&Saved>,
    is_validated: bool,
    view: View,
) -> Vec<Line> {
    let mut case: CaseResult = reduction.best.result.clone();
    case.name = if reduction.is_smaller() { "shrunk input" } else { "failing input" }.into();
    if let Some(evidence) = &mut case.evidence {
        evidence.input = diff::head(&reduction.best.input[..], INPUT_LINES).unwrap_or_default();
        evidence.input_path = saved.map(|saved| saved.input.clone());
    }
    let mut lines = failure::draw(&case, view);
    let sizes = match reduction.is_smaller() {
        true => format!(
            "from {} to {}",
            size_of(&reduction.original.input),
            size_of(&reduction.best.input)
        ),
        false => "no smaller input was found to fail".into(),
    };
    let tries = count(reduction.tried, "attempt");
    let story = match reduction.ending {
        Ending::Finished => Some(format!("{sizes}, in {tries}")),
        Ending::OutOfTime => Some(format!("{sizes}, until the time ran out (see --shrink-budget)")),
        Ending::Interrupted => Some(format!("{sizes}, until interrupted")),
        Ending::TooLarge => Some(format!(
            "not at all, as the input is over the limit of {} MiB",
            LARGEST_INPUT >> 20
        )),
        Ending::Skipped => None,
    };
    lines.extend(story.map(|story| failure::labelled("shrunk", &story)));
    if reduction.is_smaller() && !is_validated {
        let note = "  validity is unchecked: there is no validator, so compare the input with the statement";
        lines.push(Line::new(Tone::Caution, note));
    }
    if let Some(saved) = saved {
        lines.push(failure::labelled("saved", &short_path(&saved.input)));
        lines.extend(
            saved.original.as_deref().map(|path| failure::labelled("original", &short_path(path))),
        );
    }
    lines
}

/// The last line, for a search that ended in `verdict` or, without one, found nothing.
pub fn summary(search: &Search, verdict: Option<Verdict>, checks_output: bool) -> Line {
    let effort = format!(
        "{} in {:.1} s · sizes up to {}",
        count(search.tried, "input"),
        search.elapsed.as_secs_f64(),
        search.largest_size
    );
    match verdict {
        Some(verdict) => verdict_line(verdict).with(Tone::Plain, format!(" · {effort}")),
        None => {
            let finding = if checks_output { "No failure" } else { "No crash or time-out" };
            let rest = format!(" · {effort} · go on with --seed {}", search.next_seed);
            Line::new(Tone::Good, finding).with(Tone::Plain, rest)
        }
    }
}

pub fn verdict_line(verdict: Verdict) -> Line {
    Line::new(Tone::of(verdict), verdict.code())
        .with(Tone::Plain, format!(" {}", verdict.description()))
}
