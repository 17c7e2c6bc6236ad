//! A scored run's groups and their points.

use super::{Line, Tone, View};
use crate::model::{GroupResult, Run, Verdict};
use crate::score::points;

const WIDEST_NAME: usize = 40;

/// As in `30 of 100`.
pub fn out_of(group: &GroupResult) -> String {
    match group.max_score {
        Some(max_score) => format!("{} of {}", points(group.score), points(max_score)),
        None => points(group.score),
    }
}

/// A row for each group, then the total. Empty if the run has no score.
pub fn table(run: &Run, view: View) -> Vec<Line> {
    let Some((total, groups)) = run.groups.split_first() else { return Vec::new() };
    let name = |group: &GroupResult| match group.depth {
        0 => Line::new(Tone::Strong, "total"),
        depth => Line::new(Tone::Plain, "  ".repeat(depth - 1) + &group.name).clipped(WIDEST_NAME),
    };
    let name_width = run.groups.iter().map(|group| name(group).width()).max().unwrap_or(0);
    let score_width = run.groups.iter().map(|group| points(group.score).len()).max().unwrap_or(0);
    let score =
        |group: &GroupResult| " ".repeat(score_width - points(group.score).len()) + &out_of(group);
    let points_width = run.groups.iter().map(|group| score(group).len()).max().unwrap_or(0);
    let row = |group: &GroupResult, verdict: Verdict, note: Option<&str>| {
        let line = Line::new(Tone::of(verdict), format!("  {verdict:<7} "))
            .join(name(group).padded(name_width))
            .with(Tone::Plain, format!("  {}", score(group)));
        match note.and_then(|text| text.lines().next()) {
            Some(note) => {
                line.padded(12 + name_width + points_width).with(Tone::Faint, format!("  {note}"))
            }
            None => line,
        }
        .clipped(view.width)
    };
    let has_inner =
        |index: usize| groups.get(index + 1).is_some_and(|next| next.depth > groups[index].depth);
    let rows = groups.iter().enumerate().map(|(index, group)| {
        let note = if has_inner(index) { None } else { group.message.as_deref() };
        row(group, group.verdict, note)
    });
    let fault = if run.verdict == Verdict::JudgeError { total.message.as_deref() } else { None };
    rows.chain([row(total, run.verdict, fault)]).collect()
}

/// The outermost groups that share the points, each as its points or else its verdict.
pub fn strip(run: &Run) -> Option<Vec<Line>> {
    let scoring = |depth: usize| {
        let at_depth = run.groups.iter().filter(move |group| group.depth == depth);
        at_depth.filter(|group| group.max_score != Some(0.0))
    };
    let deepest = run.groups.iter().map(|group| group.depth).max()?;
    let depth = (1..=deepest).find(|depth| scoring(*depth).count() > 1)?;
    let cell = |group: &GroupResult| {
        let text = match group.verdict {
            Verdict::Accepted | Verdict::Partial => points(group.score),
            Verdict::Skipped => "-".into(),
            other => other.code().into(),
        };
        Line::new(Tone::of(group.verdict), text)
    };
    Some(scoring(depth).map(cell).collect())
}
