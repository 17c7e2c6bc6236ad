//! The details of one failing case.

use super::fit::{Emphasis, fit};
use super::painted::Painter;
use super::{Line, Tone, View, difference, short_path};
use crate::diff::remedy_for;
use crate::exec::Blob;
use crate::model::{CaseResult, Evidence, Excerpt, ShownLine, Speaker, Utterance};
use crate::text::count;
use std::path::Path;

const MESSAGE_LINES: usize = 12;

/// How much of stderr is shown where all of it is wanted. Its file has the rest.
const WHOLE_STDERR_BYTES: u64 = 1 << 20;

/// How much of a case to draw.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    /// All of stderr, in place of its two ends.
    pub has_whole_stderr: bool,
    /// The flag under which a near miss would pass, for a reader who may choose the rules.
    pub has_advice: bool,
}

pub fn draw(case: &CaseResult, view: View) -> Vec<Line> {
    draw_with(case, view, Detail::default())
}

pub fn draw_with(case: &CaseResult, view: View, detail: Detail) -> Vec<Line> {
    let title = Line::new(Tone::Faint, "── ")
        .with(Tone::of(case.verdict), case.verdict.code())
        .with(Tone::Strong, format!(" {} ", case.name));
    let rule = "─".repeat(view.width.min(80).saturating_sub(title.width()));
    let mut lines = vec![title.with(Tone::Faint, rule)];
    let difference = case.evidence.as_ref().and_then(|evidence| evidence.difference.as_ref());
    match difference {
        Some(found) => {
            lines.push(Line::new(Tone::Plain, "  ").with(Tone::Strong, &found.summary));
            if let Some(note) = &found.near_miss {
                let flags = remedy_for(note).filter(|_| detail.has_advice);
                let advice = flags.map_or(String::new(), |flags| format!(": try {flags}"));
                lines.push(
                    Line::new(Tone::Plain, "  ").with(Tone::Caution, format!("{note}{advice}")),
                );
            }
            let explanation = case.message.as_deref().and_then(|text| text.split_once('\n'));
            lines.extend(message(explanation.unwrap_or_default().1, Tone::Strong, MESSAGE_LINES));
        }
        None => lines.extend(message(
            case.message.as_deref().unwrap_or_default(),
            Tone::Strong,
            MESSAGE_LINES,
        )),
    }
    if let Some(found) = &case.evidence {
        lines.extend(evidence_with(found, view, detail));
    }
    lines
}

/// The input, the diff or the output, and whatever else shows what happened.
pub fn evidence(evidence: &Evidence, view: View) -> Vec<Line> {
    evidence_with(evidence, view, Detail::default())
}

fn evidence_with(evidence: &Evidence, view: View, detail: Detail) -> Vec<Line> {
    let mut lines = excerpt("input", &evidence.input, evidence.input_path.as_deref(), view);
    if let Some(found) = &evidence.difference {
        lines.extend(difference::draw(found, ["expected", "output"], view));
    }
    lines.extend(transcript(&evidence.transcript, view));
    lines.extend(evidence.output.iter().flat_map(|output| excerpt("output", output, None, view)));
    lines.extend(
        evidence.answer.iter().flat_map(|answer| excerpt("the jury's answer", answer, None, view)),
    );
    if evidence.stderr.total_lines > 0 {
        let whole = if detail.has_whole_stderr { whole_stderr(evidence) } else { None };
        lines.extend(whole.unwrap_or_else(|| ends_of_stderr(evidence, view)));
    }
    for (label, path) in
        [("whole output", &evidence.output_path), ("whole dialogue", &evidence.dialogue_path)]
    {
        lines.extend(path.as_deref().map(|path| labelled(label, &short_path(path))));
    }
    lines
}

fn ends_of_stderr(evidence: &Evidence, view: View) -> Vec<Line> {
    let mut painter = Painter::default();
    let mut paint = |line: &ShownLine, room: usize| {
        let mark = if line.cut_after { "…" } else { "" };
        painter.line(&line.bytes).with(Tone::Faint, mark).clipped(room)
    };
    let shown = evidence.stderr.lines.iter().map(|line| (Line::new(Tone::Faint, "│ "), line));
    let lines = numbered_with(shown, view, &mut paint);
    titled("stderr", lines, &evidence.stderr, evidence.stderr_path.as_deref())
}

/// Lines are not cut: the terminal wraps them.
fn whole_stderr(evidence: &Evidence) -> Option<Vec<Line>> {
    let path = evidence.stderr_path.as_deref()?;
    let stderr = Blob::open(path).ok()?;
    let text = stderr.head(WHOLE_STDERR_BYTES).ok()?;
    let mut painter = Painter::default();
    let mut lines = vec![Line::new(Tone::Plain, "  stderr")];
    for line in text.strip_suffix(b"\n").unwrap_or(&text).split(|&byte| byte == b'\n') {
        lines.push(Line::new(Tone::Faint, "  │ ").join(painter.line(line)));
    }
    if stderr.size() > WHOLE_STDERR_BYTES {
        lines.push(labelled("the rest, after 1 MiB", &short_path(path)));
    }
    Some(lines)
}

/// A compiler's or checker's message, in at most `max_lines` lines of bounded length.
pub fn message(text: &str, tone: Tone, max_lines: usize) -> Vec<Line> {
    const LONGEST_LINE: usize = 400;
    let mut lines: Vec<Line> =
        Line::each("  ", tone, text).into_iter().map(|line| line.clipped(LONGEST_LINE)).collect();
    let left_out = lines.len().saturating_sub(max_lines);
    lines.truncate(max_lines);
    if left_out > 0 {
        lines.push(Line::new(Tone::Faint, format!("  … {}", count(left_out, "more line"))));
    }
    lines
}

pub fn labelled(label: &str, text: &str) -> Line {
    Line::new(Tone::Faint, format!("  {label}: ")).with(Tone::Plain, text)
}

/// `path` is given only if the excerpt leaves something out.
pub fn excerpt(name: &str, excerpt: &Excerpt, path: Option<&Path>, view: View) -> Vec<Line> {
    let shown = excerpt.lines.iter().map(|line| (Line::new(Tone::Faint, "│ "), line));
    titled(name, numbered(shown, view), excerpt, path)
}

fn titled(name: &str, mut lines: Vec<Line>, excerpt: &Excerpt, path: Option<&Path>) -> Vec<Line> {
    let is_partial = excerpt.total_lines > excerpt.lines.len() as u64
        || lines.iter().any(|line| line.render(false).ends_with('…'));
    let size = match (excerpt.total_lines, is_partial, path) {
        (0, ..) => " (empty)".into(),
        (_, false, _) => String::new(),
        (total, true, None) => format!(" ({})", count(total, "line")),
        (total, true, Some(path)) => {
            format!(" ({}, in {})", count(total, "line"), short_path(path))
        }
    };
    lines.insert(0, Line::new(Tone::Plain, format!("  {name}")).with(Tone::Faint, size));
    lines
}

pub fn transcript(utterances: &[Utterance], view: View) -> Vec<Line> {
    let speaker = |utterance: &Utterance| match utterance.speaker {
        Speaker::Solution => Line::new(Tone::Strong, "solution   > "),
        Speaker::Interactor => Line::new(Tone::Faint, "interactor < "),
    };
    if utterances.is_empty() {
        return Vec::new();
    }
    let spoken = utterances.iter().map(|utterance| (speaker(utterance), &utterance.line));
    let mut lines = vec![Line::new(Tone::Plain, "  dialogue")];
    lines.extend(numbered(spoken, view));
    lines
}

fn numbered<'a>(
    lines: impl Iterator<Item = (Line, &'a ShownLine)> + Clone,
    view: View,
) -> Vec<Line> {
    numbered_with(lines, view, &mut |line, room| fit(line, Emphasis::none(Tone::Plain), room).0)
}

/// `draw_text` is given each line, and the cells that there is room for.
fn numbered_with<'a>(
    lines: impl Iterator<Item = (Line, &'a ShownLine)> + Clone,
    view: View,
    draw_text: &mut dyn FnMut(&ShownLine, usize) -> Line,
) -> Vec<Line> {
    let digits = lines.clone().last().map_or(1, |(_, line)| line.number.to_string().len());
    let mut drawn = Vec::new();
    let mut previous = 0;
    for (mark, line) in lines {
        if line.number > previous + 1 {
            drawn.push(Line::new(Tone::Faint, format!("  {:>digits$}", "⋮")));
        }
        previous = line.number;
        let gutter = Line::new(Tone::Faint, format!("  {:>digits$} ", line.number)).join(mark);
        let room = view.width.saturating_sub(gutter.width()).max(12);
        drawn.push(gutter.join(draw_text(line, room)));
    }
    drawn
}
