//! A run as text: a heading, a line per case, the first failures and a summary.

use super::failure::Detail;
use super::{Line, Tone, View, failure, groups, memory, time};
use crate::compare::{Rules, Spacing};
use crate::model::{CaseResult, Program, Protection, Run, RunPlan, Settings, TimeSource, Verdict};
use crate::score::points;
use crate::text::count;

const FAILURES_SHOWN: usize = 3;
const WARNINGS_SHOWN: usize = 5;
const COMPILER_LINES: usize = 40;
const WIDEST_NAME: usize = 40;

pub fn heading(plan: &RunPlan) -> Vec<Line> {
    let language = plan.language.as_ref().map_or(String::new(), |name| format!(" ({name})"));
    let place = match &plan.folder {
        None => " (bundled)".into(),
        Some(folder) if *folder == plan.problem => String::new(),
        Some(folder) if folder == "." => " (this folder)".into(),
        Some(folder) => format!(" ({folder})"),
    };
    let title =
        Line::new(Tone::Strong, &plan.solution).with(Tone::Plain, format!("{language} on "));
    let conditions = format!(
        "{} · {} · {}",
        count(plan.case_names.len(), "case"),
        rules(&plan.settings),
        isolation(&plan.isolation)
    );
    vec![
        title.with(Tone::Strong, &plan.problem).with(Tone::Plain, place),
        Line::new(Tone::Faint, conditions),
    ]
}

/// The limits, and how an output is checked.
pub fn rules(settings: &Settings) -> String {
    let limits = settings.limits();
    let name = |program: &Program| {
        program
            .path()
            .and_then(|path| path.file_name())
            .map_or(program.label(), |name| name.display().to_string())
    };
    let seconds = match settings.time_source {
        TimeSource::Stated => format!("{} s", limits.cpu.as_secs_f64()),
        TimeSource::Inferred => format!("{} s (inferred)", limits.cpu.as_secs_f64()),
        TimeSource::Pending => "time limit inferred when first judged".into(),
    };
    let mut parts = vec![seconds, format!("{} MiB", limits.memory >> 20)];
    parts.extend(settings.input_file.iter().map(|file| format!("reads {file}")));
    parts.extend(settings.output_file.iter().map(|file| format!("writes {file}")));
    parts.extend(settings.interactor.iter().map(|program| format!("talks to {}", name(program))));
    parts.extend(settings.passes.map(|passes| format!("up to {passes} passes")));
    parts.extend(
        settings
            .checker
            .iter()
            .chain(&settings.more_checkers)
            .map(|program| format!("checked by {}", name(program))),
    );
    if settings.checker.is_none() && settings.interactor.is_none() {
        let rules = Rules::of(settings);
        parts.push(format!(
            "compared by {}",
            match rules.spacing {
                Spacing::Lines => "lines",
                Spacing::TrimmedLines => "trimmed lines",
                Spacing::WordsOfLines | Spacing::WordsOfFilledLines => "the tokens of each line",
                Spacing::Free => "tokens",
                Spacing::Identical if settings.compare.is_none() => "tokens and spacing",
                Spacing::Identical => "bytes",
            }
        ));
        if rules.ignore_case {
            parts.push("any letter case".into());
        }
        parts.extend(rules.tolerance.map(|tolerance| {
            match (tolerance.absolute, tolerance.relative) {
                (absolute, relative) if absolute == relative => format!("within {absolute:e}"),
                (absolute, 0.0) => format!("within {absolute:e} absolute"),
                (0.0, relative) => format!("within {relative:e} relative"),
                (absolute, relative) => {
                    format!("within {absolute:e} absolute or {relative:e} relative")
                }
            }
        }));
    }
    parts.join(" · ")
}

pub fn isolation(protections: &[Protection]) -> String {
    match protections {
        [] => "not isolated".into(),
        _ if protections == Protection::ALL => "isolated".into(),
        _ => format!(
            "isolated only: {}",
            protections.iter().map(|p| p.name()).collect::<Vec<_>>().join(", ")
        ),
    }
}

/// The cells that a column of these names needs.
pub fn name_width(names: &[String]) -> usize {
    names
        .iter()
        .map(|name| Line::new(Tone::Plain, name).width())
        .max()
        .unwrap_or(0)
        .min(WIDEST_NAME)
}

pub fn case_line(case: &CaseResult, name_width: usize, view: View) -> Line {
    let line = Line::new(Tone::of(case.verdict), format!("  {:<3} ", case.verdict))
        .join(Line::new(Tone::Plain, &case.name).padded(name_width));
    let line = line
        .with(Tone::Faint, format!(" {:>8} {:>10}", time(case.cpu_ms), memory(case.memory_kib)));
    let line = line.with(
        Tone::Plain,
        case.score.map_or(String::new(), |score| format!("  scores {}", points(score))),
    );
    let room = view.width.saturating_sub(line.width());
    if case.verdict == Verdict::Accepted || room < 16 {
        return line;
    }
    let note = case.message.as_deref().and_then(|text| text.lines().next());
    line.join(
        note.map(|text| Line::new(Tone::Plain, format!("  {text}")).clipped(room))
            .unwrap_or_default(),
    )
}

/// The compiler's text, or the first failures, each with the command that `rerun` gives for it.
pub fn details(run: &Run, view: View, rerun: &dyn Fn(&CaseResult) -> Option<String>) -> Vec<Line> {
    let mut lines = Vec::new();
    if run.cases.is_empty()
        && let Some(text) = &run.message
    {
        lines.push(Line::default());
        lines.extend(failure::message(text, Tone::Plain, COMPILER_LINES));
    }
    let is_alone = run.cases.len() == 1;
    let is_shown = |case: &&CaseResult| {
        let has_debug_output =
            case.evidence.as_ref().is_some_and(|found| found.stderr.total_lines > 0);
        case.verdict.is_failure()
            || (case.verdict == Verdict::Unchecked && !run.verdict.is_failure())
            || (is_alone && has_debug_output)
    };
    for case in run.cases.iter().filter(is_shown).take(FAILURES_SHOWN) {
        let command = rerun(case);
        // A reader who can run it again can also choose the flags.
        let is_live = command.is_some();
        let has_whole_stderr = is_live && is_alone && view.shows_whole_stderr;
        let detail = Detail { has_whole_stderr, has_advice: is_live };
        lines.push(Line::default());
        lines.extend(failure::draw_with(case, view, detail));
        let command = command.filter(|_| case.verdict != Verdict::Accepted);
        lines.extend(command.map(|command| failure::labelled("re-run", &command)));
    }
    if !run.warnings.is_empty() {
        lines.push(Line::default());
        lines.extend(warnings(&run.warnings, view));
    }
    if !run.groups.is_empty() {
        lines.push(Line::default());
        lines.extend(groups::table(run, view));
    }
    lines
}

/// The compiler's first few warnings.
pub fn warnings(warnings: &[String], view: View) -> Vec<Line> {
    let draw =
        |text| Line::new(Tone::Plain, "  ").with(Tone::Caution, text).clipped(2 * view.width);
    let mut lines: Vec<Line> = warnings.iter().take(WARNINGS_SHOWN).map(draw).collect();
    if warnings.len() > WARNINGS_SHOWN {
        let more = count(warnings.len() - WARNINGS_SHOWN, "more warning");
        lines.push(Line::new(Tone::Faint, format!("  … {more}")));
    }
    lines
}

pub fn summary(run: &Run) -> Line {
    let tally = |verdict| run.cases.iter().filter(|case| case.verdict == verdict).count();
    let place = run
        .first_failure()
        .filter(|case| case.verdict == run.verdict)
        .map_or(String::new(), |case| format!(" on {}", case.name));
    let mut parts = vec![format!(" {}{place}", run.verdict.description())];
    parts.extend(
        run.score.and(run.groups.first()).map(|total| format!("{} points", groups::out_of(total))),
    );
    if !run.cases.is_empty() {
        parts.push(format!("{} of {} passed", tally(Verdict::Accepted), run.cases.len()));
        let others = [Verdict::Unchecked, Verdict::Skipped]
            .into_iter()
            .filter(|&verdict| tally(verdict) > 0 && verdict != run.verdict);
        parts.extend(others.map(|verdict| format!("{} {}", tally(verdict), verdict.description())));
        let slowest = run.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
        let largest = run.cases.iter().map(|case| case.memory_kib).max().unwrap_or(0);
        parts.push(format!("at most {}, {}", time(slowest), memory(largest)));
    }
    Line::new(Tone::of(run.verdict), run.verdict.code()).with(Tone::Plain, parts.join(" · "))
}

/// A line for each of several problems.
pub fn overview(runs: &[Run], problems: usize) -> Vec<Line> {
    let width = name_width(&runs.iter().map(|run| run.problem.clone()).collect::<Vec<_>>());
    let mut lines: Vec<Line> = runs
        .iter()
        .map(|run| Line::new(Tone::Plain, &run.problem).padded(width + 2).join(summary(run)))
        .collect();
    let passed = runs.iter().filter(|run| run.verdict == Verdict::Accepted).count();
    let tone = if passed == problems { Tone::Good } else { Tone::Bad };
    lines.push(Line::new(tone, format!("{passed} of {} accepted", count(problems, "problem"))));
    lines
}
