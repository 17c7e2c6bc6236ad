//! A stress test as text, and as JSON.

mod json;

pub use json::{FailureJson, StressJson};

use super::{Line, Tone, View, failure, run, short_path};
use crate::diff;
use crate::engine::Session;
use crate::error::Result;
use crate::model::{Program, Verdict};
use crate::spec::Spec;
use crate::stress::{
    Counterexample, Description, MAX_SHRINKABLE_BYTES, Reduction, Saved, Search, SetupFault,
    ShrinkOutcome, StressPrograms, StressRunner,
};
use crate::text::{count, shell_line};

const INPUT_LINES: u64 = 24;
const FAULT_LINES: usize = 40;

/// A learner's folder borrows programs from a problem that may lie in the cache.
fn label(session: &Session, program: &Program) -> String {
    let base = session.problem.base.as_ref().filter(|base| base.is_bundled);
    let within = base.and_then(|base| program.path()?.strip_prefix(base.root.parent()?).ok());
    within.map_or_else(|| session.label(program), |path| path.display().to_string())
}

/// Which programs play which part, and under what rules.
pub fn heading(session: &Session, programs: &StressPrograms) -> Result<Vec<Line>> {
    let problem = session.problem;
    let bundled = if problem.is_bundled { " (bundled)" } else { "" };
    let title = Line::new(Tone::Strong, session.label(&programs.solution))
        .with(Tone::Plain, " on ")
        .with(Tone::Strong, &problem.name)
        .with(Tone::Plain, bundled);
    let role = |role: &str, program: Option<&Program>| match program {
        Some(program) => format!("{role} {}", label(session, program)),
        None => format!("no {role}"),
    };
    let description = programs.description.as_ref().map(|description| match description {
        Description::File(program) => role("description", Some(program)),
        Description::Given { spec, argument } if spec.origin() == argument => {
            format!("description {argument}")
        }
        Description::Given { .. } => "description from --spec".into(),
        Description::Guess(_) => "guessed description".into(),
    });
    let validator = problem.validators.iter().find(|program| !program.is_description());
    // A description does the work of both, so neither is missed.
    let mut roles = Vec::from_iter(description);
    let is_described = !roles.is_empty();
    if programs.generator.is_some() || !is_described {
        roles.push(role("generator", programs.generator.as_ref()));
    }
    roles.push(role("reference", programs.reference.as_ref()));
    if validator.is_some() || !is_described {
        roles.push(role("validator", validator));
    }
    let rules = [run::rules(&session.settings), run::isolation(&session.host.protections()?)];
    Ok(vec![
        title,
        Line::new(Tone::Faint, roles.join(" · ")),
        Line::new(Tone::Faint, rules.join(" · ")),
    ])
}

/// A description that was drafted from the samples, and what the user should do about it.
pub fn guess(draft: &Spec) -> Vec<Line> {
    let opening = "There is no description or generator, so this is a guess from the samples:";
    let mut lines = vec![Line::new(Tone::Caution, opening), Line::default()];
    lines.extend(draft.text().lines().map(|line| Line::new(Tone::Strong, format!("    {line}"))));
    lines.push(Line::default());
    lines.push(Line::new(
        Tone::Plain,
        "Correct it against the statement: judge generate --draft > input.spec",
    ));
    lines
}

/// Its verdict, and the generator's call that makes it. It was the search's `number`th input.
pub fn counterexample(runner: &StressRunner, found: &Counterexample, number: u64) -> Line {
    let argv =
        runner.generator_command(found.seed, found.size, |program| label(runner.session, program));
    let verdict = match &found.failure {
        Ok(failure) => failure.result.verdict,
        Err(fault) => fault.verdict,
    };
    Line::new(Tone::of(verdict), verdict.code())
        .with(Tone::Plain, format!(" on input {number}, made by: {}", shell_line(&argv)))
}

/// As in `3 lines, 14 bytes`.
pub fn size_of(input: &[u8]) -> String {
    let lines = input.split_inclusive(|&byte| byte == b'\n').count();
    format!("{}, {}", count(lines, "line"), count(input.len(), "byte"))
}

pub fn fault(fault: &SetupFault, input: Option<&[u8]>, view: View) -> Vec<Line> {
    let mut lines = failure::message(&fault.message, Tone::Plain, FAULT_LINES);
    if let Some(input) = input {
        let excerpt = diff::head(input, INPUT_LINES).unwrap_or_default();
        lines.extend(failure::excerpt("input", &excerpt, None, view));
    }
    lines
}

/// The shrunk case with its diff, how it came about, and where it is.
pub fn reduction(
    reduction: &Reduction,
    saved: Option<&Saved>,
    runner: &StressRunner,
    view: View,
) -> Vec<Line> {
    let mut case = reduction.best.result.clone();
    case.name = if reduction.is_smaller() { "shrunk input" } else { "failing input" }.into();
    if let Some(evidence) = &mut case.evidence {
        evidence.input = diff::head(&reduction.best.input[..], INPUT_LINES).unwrap_or_default();
        evidence.input_path = saved.map(|saved| saved.input.clone());
    }
    let mut lines = failure::draw(&case, view);
    if let Some(text) = how_far_shrunk(reduction) {
        lines.push(failure::labelled("shrunk", &text));
    }
    if !reduction.best.uses_reference && reduction.best.answer.is_none() {
        lines.push(Line::new(
            Tone::Faint,
            "  it has no answer: the reference is not run on an input this large",
        ));
    }
    if runner.programs.guess().is_some() && !runner.is_validated() {
        let note = "  validity is unchecked: the description is a guess, so compare the input with the statement";
        lines.push(Line::new(Tone::Caution, note));
    } else if reduction.is_smaller() && !runner.is_validated() {
        let note = "  validity is unchecked: there is no validator, so compare the input with the statement";
        lines.push(Line::new(Tone::Caution, note));
    }
    if let Some(saved) = saved {
        lines.push(failure::labelled("saved", &short_path(&saved.input)));
        if let Some(original) = &saved.original {
            lines.push(failure::labelled("original", &short_path(original)));
        }
    }
    lines
}

fn how_far_shrunk(reduction: &Reduction) -> Option<String> {
    let sizes = if reduction.is_smaller() {
        format!("from {} to {}", size_of(&reduction.original.input), size_of(&reduction.best.input))
    } else {
        "no smaller input was found to fail".into()
    };
    Some(match reduction.outcome {
        ShrinkOutcome::Finished => format!("{sizes}, in {}", count(reduction.tried, "attempt")),
        ShrinkOutcome::OutOfTime => {
            format!("{sizes}, until the time ran out (see --shrink-budget)")
        }
        ShrinkOutcome::Interrupted => format!("{sizes}, until interrupted"),
        ShrinkOutcome::TooLarge => {
            let limit = MAX_SHRINKABLE_BYTES >> 20;
            format!("not at all, as the input is over the limit of {limit} MiB")
        }
        ShrinkOutcome::Skipped => return None,
    })
}

/// The last line, for a search that ended in `verdict` or, without one, found nothing.
pub fn summary(search: &Search, verdict: Option<Verdict>, checks_output: bool) -> Line {
    let mut effort = format!(
        "{} in {:.1} s · sizes up to {}",
        count(search.tried, "input"),
        search.elapsed.as_secs_f64(),
        search.largest_size
    );
    if verdict.is_some() {
        return verdict_line(verdict).with(Tone::Plain, format!(" · {effort}"));
    }
    if search.largest_compared_size < search.largest_size {
        effort += &format!(" (answers compared up to {})", search.largest_compared_size);
    }
    let finding = if checks_output { "No failure" } else { "No crash or time-out" };
    let rest = format!(" · {effort} · go on with --seed {}", search.next_seed);
    Line::new(Tone::Good, finding).with(Tone::Plain, rest)
}

/// The last line, where there was no search to sum up.
pub fn verdict_line(verdict: Option<Verdict>) -> Line {
    match verdict {
        Some(verdict) => Line::new(Tone::of(verdict), verdict.code())
            .with(Tone::Plain, format!(" {}", verdict.description())),
        None => Line::new(Tone::Good, "No failure"),
    }
}
