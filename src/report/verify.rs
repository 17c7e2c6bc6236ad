//! Draws a verification: a row for each solution, a mark for each case.

use super::{Line, Tone, View, failure, groups, json, run, strengthen, time};
use crate::model::{CaseResult, Verdict};
use crate::score::points;
use crate::text::count;
use crate::verify::{Findings, Verification, VerifiedRun};
use serde::Serialize;

const FINDING_LINES: usize = 12;
const FINDINGS_SHOWN: usize = 30;
const MAX_FINDING_WIDTH: usize = 400;

pub fn draw(verification: &Verification, view: View) -> Vec<Line> {
    let findings = &verification.findings;
    let rules = verification.settings.as_ref().map(run::rules).unwrap_or_default();
    let subtitle = format!("  {} · {rules}", count(verification.case_count, "case"));
    let mut lines = vec![Line::new(Tone::Strong, &findings.problem).with(Tone::Faint, subtitle)];
    lines.extend(grid(&verification.runs, view));
    lines.extend(finding_lines("warning", Tone::Caution, &findings.warnings));
    lines.extend(finding_lines("fault", Tone::Bad, &findings.faults));
    lines.extend(reuse(verification));
    lines.extend(findings.strengthening.iter().flat_map(|found| strengthen::draw(found, view)));
    lines
}

fn reuse(verification: &Verification) -> Option<Line> {
    let reused = &verification.findings.reused;
    if reused.results + reused.validations == 0 {
        return None;
    }
    let cases = verification.runs.iter().flat_map(|entry| &entry.run.cases);
    let results = count(cases.filter(|case| case.verdict != Verdict::Skipped).count(), "result");
    let validations = count(reused.validations, "validation");
    let text = format!(
        "  reused {} of {results} and {validations}; --fresh runs them again",
        reused.results
    );
    Some(Line::new(Tone::Faint, text))
}

fn grid(runs: &[VerifiedRun], view: View) -> Vec<Line> {
    let name = |entry: &VerifiedRun| {
        let name = entry.run.solution.trim_start_matches("solutions/");
        Line::new(Tone::Plain, name.trim_start_matches("submissions/"))
    };
    let score = |entry: &VerifiedRun| {
        entry.run.score.map_or(String::new(), |score| format!(" {}", points(score)))
    };
    let name_width = runs.iter().map(|entry| name(entry).width()).max().unwrap_or(0);
    let name_width = name_width.min(view.width / 2);
    let verdict_width = runs.iter().map(|entry| entry.run.verdict.code().len()).fold(3, usize::max);
    let score_width = runs.iter().map(|entry| score(entry).len()).max().unwrap_or(0);
    let group_scores: Vec<_> = runs.iter().map(|entry| groups::strip(&entry.run)).collect();
    let cell_width = |column: usize| {
        let cells = group_scores.iter().flatten().filter_map(|cells| cells.get(column));
        cells.map(Line::width).fold(3, usize::max)
    };

    let mut lines = Vec::new();
    for (entry, cells) in runs.iter().zip(&group_scores) {
        let run = &entry.run;
        let slowest_ms = run.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
        let (sign, tone, slowest) = if run.verdict == Verdict::Skipped {
            ("-", Tone::Faint, String::new())
        } else if entry.as_expected {
            ("✓", Tone::Good, time(slowest_ms))
        } else {
            ("✗", Tone::Bad, time(slowest_ms))
        };
        let mut row = Line::new(tone, format!("  {sign} "))
            .join(name(entry).clipped(name_width).padded(name_width))
            .with(tone, format!(" {:<verdict_width$}{:>score_width$}", run.verdict, score(entry)))
            .with(Tone::Faint, format!(" {slowest:>7} "));
        let Some(cells) = cells else {
            lines.extend(with_case_marks(row, &run.cases, view));
            continue;
        };
        for (column, cell) in cells.iter().enumerate() {
            let gap = " ".repeat(1 + cell_width(column) - cell.width());
            row = row.with(Tone::Plain, gap).join(cell.clone());
        }
        lines.push(row.clipped(view.width));
    }
    lines
}

/// `start`, then a mark for each case, wrapped to further lines as need be.
fn with_case_marks(start: Line, cases: &[CaseResult], view: View) -> Vec<Line> {
    let indent = start.width();
    let marks_per_line = view.width.saturating_sub(indent).max(10);
    let mut lines = Vec::new();
    let mut line = start;
    for (index, case) in cases.iter().enumerate() {
        if index > 0 && index % marks_per_line == 0 {
            lines.push(line);
            line = Line::default().padded(indent);
        }
        line = line.with(Tone::of(case.verdict), mark(case.verdict));
    }
    lines.push(line);
    lines
}

fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => ".",
        Verdict::Skipped => "-",
        other => &other.code()[..1],
    }
}

fn finding_lines(label: &str, tone: Tone, findings: &[String]) -> Vec<Line> {
    let mut lines = Vec::new();
    for text in findings.iter().take(FINDINGS_SHOWN) {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        let line = Line::new(tone, format!("  {label}: ")).with(Tone::Plain, first);
        lines.push(line.clipped(MAX_FINDING_WIDTH));
        lines.extend(failure::message(rest, Tone::Plain, FINDING_LINES));
    }
    let left_out = findings.len().saturating_sub(FINDINGS_SHOWN);
    if left_out > 0 {
        lines.push(Line::new(tone, format!("  and {}", count(left_out, &format!("more {label}")))));
    }
    lines
}

pub fn summary(verifications: &[Verification]) -> Vec<Line> {
    let failed: Vec<&str> = verifications
        .iter()
        .filter(|entry| !entry.passed())
        .map(|entry| &*entry.findings.problem)
        .collect();
    let total = count(verifications.len(), "problem");
    let mut outcome = if failed.is_empty() {
        Line::new(Tone::Good, format!("{total} verified"))
    } else {
        Line::new(
            Tone::Bad,
            format!("faults in {} of {total}: {}", failed.len(), failed.join(", ")),
        )
    };
    let warnings: usize = verifications.iter().map(|entry| entry.findings.warnings.len()).sum();
    if warnings > 0 {
        outcome = outcome.with(Tone::Plain, format!(" · {}", count(warnings, "warning")));
    }
    let mut runs = verifications.iter().flat_map(|entry| &entry.runs);
    let legend = if runs.any(|entry| groups::strip(&entry.run).is_some()) {
        "the points of each group or a mark per case: . accepted, - skipped, else the verdict"
    } else {
        "a mark per case, in order: . accepted, - skipped, else the verdict's first letter"
    };
    vec![Line::new(Tone::Faint, legend), outcome]
}

pub fn json(verifications: &[Verification]) -> String {
    #[derive(Serialize)]
    struct Body<'a> {
        runs: Vec<&'a VerifiedRun>,
        problems: Vec<&'a Findings>,
    }
    json::document(&Body {
        runs: verifications.iter().flat_map(|entry| &entry.runs).collect(),
        problems: verifications.iter().map(|entry| &entry.findings).collect(),
    })
}
