//! Draws what `verify --strengthen` found.

use super::{Line, Tone, View, failure, short_path, time};
use crate::text::count;
use crate::verify::strengthen::{Attack, Coverage, Strengthening, TimeAdvice};

const INPUT_LINES: usize = 20;
const MESSAGE_LINES: usize = 8;
const NAMES_SHOWN: usize = 12;

pub fn draw(strengthening: &Strengthening, view: View) -> Vec<Line> {
    let mut lines = vec![Line::default()];
    if strengthening.attacks.is_empty() {
        lines.push(Line::new(
            Tone::Plain,
            "  No wrong solution passes; --against FILE tries another.",
        ));
    }
    lines.extend(strengthening.attacks.iter().flat_map(attack));
    lines.extend(strengthening.coverage.iter().flat_map(coverage));
    lines.extend(strengthening.time_limit.iter().flat_map(time_limit));
    lines.into_iter().flat_map(|line| line.wrapped(view.width)).collect()
}

fn attack(attack: &Attack) -> Vec<Line> {
    let title = Line::new(Tone::Strong, format!("  {}", attack.solution));
    let tried = count(attack.tried, "input");
    let Some(case) = &attack.case else {
        let effort = if attack.tried > 0 { format!(" in {tried}") } else { String::new() };
        let mut lines = vec![title.with(Tone::Caution, format!(": no new case{effort}"))];
        let message = attack.message.as_deref().unwrap_or_default();
        lines.extend(Line::each("    ", Tone::Plain, message).into_iter().take(MESSAGE_LINES));
        return lines;
    };
    let mut lines = vec![
        title.with(Tone::Good, format!(": gets {} on a new case, after {tried}", case.verdict)),
    ];
    let input = Line::each("    │ ", Tone::Plain, case.input.as_deref().unwrap_or_default());
    if input.len() <= INPUT_LINES {
        lines.extend(input);
    }
    let origin = if case.is_shrunk { "  shrunk from" } else { "  made by" };
    lines.push(failure::labelled(
        origin,
        &format!("{} ({})", case.command, count(case.input_bytes, "byte")),
    ));
    lines.push(match &case.saved {
        Some(path) => failure::labelled("  saved", &short_path(path)),
        None => Line::new(Tone::Faint, "    --save adds it to the cases"),
    });
    lines
}

fn coverage(coverage: &Coverage) -> Vec<Line> {
    let mut lines = vec![Line::default()];
    for case in &coverage.needed {
        lines.push(
            Line::new(Tone::Strong, format!("  {}", case.name))
                .with(Tone::Plain, format!(" rejects {}", names(&case.rejects))),
        );
    }
    if !coverage.redundant.is_empty() {
        lines.push(failure::labelled("rejecting nothing more", &names(&coverage.redundant)));
        lines.push(Line::new(
            Tone::Faint,
            "  They may still catch mistakes that no solution here makes.",
        ));
    }
    lines
}

fn names(names: &[String]) -> String {
    let shown = names[..names.len().min(NAMES_SHOWN)].join(", ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

fn time_limit(advice: &TimeAdvice) -> Vec<Line> {
    let accepted = &advice.slowest_accepted;
    let slow = advice.fastest_slow.as_ref().map_or("there is none".into(), |slow| {
        let bound = if slow.was_stopped { "over " } else { "" };
        format!("{bound}{}, {}", time(slow.cpu_ms), slow.solution)
    });
    let limit = advice
        .suggested
        .map_or("none leaves a margin on both sides".into(), |seconds| format!("{seconds} s"));
    vec![
        Line::default(),
        failure::labelled(
            "slowest accepted solution",
            &format!("{}, {}", time(accepted.cpu_ms), accepted.solution),
        ),
        failure::labelled("fastest that should time out", &slow),
        failure::labelled("suggested time limit", &limit),
    ]
}
