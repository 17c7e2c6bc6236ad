//! Draws a verification: a row per solution, a mark per case.

use super::{Verification, VerifiedRun};
use crate::model::Verdict;
use crate::report::{Line, Tone, View, failure, groups, time};
use crate::score::points;
use crate::text::count;

const FINDING_LINES: usize = 12;
const FINDINGS_SHOWN: usize = 30;

pub fn draw(verification: &Verification, view: View) -> Vec<Line> {
    let Verification { findings, runs, .. } = verification;
    let case_options =
        format!("  {} · {}", count(verification.case_count, "case"), verification.rules);
    let mut lines =
        vec![Line::new(Tone::Strong, &findings.problem).with(Tone::Faint, case_options)];
    let name = |solution: &str| {
        Line::new(
            Tone::Plain,
            solution.trim_start_matches("solutions/").trim_start_matches("submissions/"),
        )
    };
    let name_width = runs
        .iter()
        .map(|entry| name(&entry.run.solution).width())
        .max()
        .unwrap_or(0)
        .min(view.width / 2);
    let verdict_width = runs.iter().map(|entry| entry.run.verdict.code().len()).fold(3, usize::max);
    let score = |entry: &VerifiedRun| {
        entry.run.score.map_or(String::new(), |score| format!(" {}", points(score)))
    };
    let score_width = runs.iter().map(|entry| score(entry).len()).max().unwrap_or(0);
    let strips: Vec<_> = runs.iter().map(|entry| groups::strip(&entry.run)).collect();
    let cell_width = |column: usize| {
        let cells = strips.iter().flatten().filter_map(|strip| strip.get(column));
        cells.map(Line::width).fold(3, usize::max)
    };
    for (entry, strip) in runs.iter().zip(&strips) {
        let run = &entry.run;
        let slowest = run.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
        let (sign, tone) = match entry.as_expected {
            _ if run.verdict == Verdict::Skipped => ("-", Tone::Faint),
            true => ("✓", Tone::Good),
            false => ("✗", Tone::Bad),
        };
        let slowest = if run.verdict == Verdict::Skipped { String::new() } else { time(slowest) };
        let start = Line::new(tone, format!("  {sign} "))
            .join(name(&run.solution).clipped(name_width).padded(name_width));
        let mut start = start
            .with(tone, format!(" {:<verdict_width$}{:>score_width$}", run.verdict, score(entry)))
            .with(Tone::Faint, format!(" {slowest:>7} "));
        let indent = start.width();
        if let Some(cells) = strip {
            let row = cells.iter().enumerate().fold(start, |line, (column, cell)| {
                let gap = " ".repeat(1 + cell_width(column) - cell.width());
                line.with(Tone::Plain, gap).join(cell.clone())
            });
            lines.push(row.clipped(view.width));
            continue;
        }
        for row in run.cases.chunks(view.width.saturating_sub(indent).max(10)) {
            let marks = row.iter().fold(Line::default(), |line, case| {
                line.with(Tone::of(case.verdict), mark(case.verdict))
            });
            lines.push(std::mem::take(&mut start).padded(indent).join(marks));
        }
        lines.extend(run.cases.is_empty().then_some(start));
    }
    for (label, tone, texts) in
        [("warning", Tone::Caution, &findings.warnings), ("fault", Tone::Bad, &findings.faults)]
    {
        for text in texts.iter().take(FINDINGS_SHOWN) {
            let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
            lines.push(
                Line::new(tone, format!("  {label}: ")).with(Tone::Plain, first).clipped(400),
            );
            lines.extend(failure::message(rest, Tone::Plain, FINDING_LINES));
        }
        let more = texts.len().saturating_sub(FINDINGS_SHOWN);
        lines.extend(
            (more > 0).then(|| {
                Line::new(tone, format!("  and {}", count(more, &format!("more {label}"))))
            }),
        );
    }
    lines
}

fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => ".",
        Verdict::Skipped => "-",
        other => &other.code()[..1],
    }
}

pub fn summary(verifications: &[Verification]) -> Vec<Line> {
    let failed: Vec<&str> = verifications
        .iter()
        .filter(|entry| !entry.passed())
        .map(|entry| &*entry.findings.problem)
        .collect();
    let warnings: usize = verifications.iter().map(|entry| entry.findings.warnings.len()).sum();
    let total = count(verifications.len(), "problem");
    let outcome = match failed.is_empty() {
        true => Line::new(Tone::Good, format!("{total} verified")),
        false => Line::new(
            Tone::Bad,
            format!("faults in {} of {total}: {}", failed.len(), failed.join(", ")),
        ),
    };
    let mut runs = verifications.iter().flat_map(|entry| &entry.runs);
    let legend = match runs.any(|entry| groups::strip(&entry.run).is_some()) {
        true => {
            "the points of each group or a mark per case: . accepted, - skipped, else the verdict"
        }
        false => {
            "a mark per case, in order: . accepted, - skipped, else the verdict's first letter"
        }
    };
    vec![
        Line::new(Tone::Faint, legend),
        outcome.with(
            Tone::Plain,
            if warnings > 0 {
                format!(" · {}", count(warnings, "warning"))
            } else {
                String::new()
            },
        ),
    ]
}
