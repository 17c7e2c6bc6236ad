//! Offline pages: no script, nothing fetched, and the same details as the terminal shows.

mod document;
pub mod statement;

use super::{Line, Tone, View, failure, groups, memory, run, time};
use crate::model::{CaseResult, Run, Verdict};
use crate::text::escape_markup;

/// The room that text has in a page.
pub const VIEW: View = View { width: 120, is_side_by_side: false, shows_whole_stderr: false };
const COMPILER_LINES: usize = 200;

/// A whole page. `title` is text; `body` is markup, in which users' text must be escaped.
pub fn page(title: &str, body: &str) -> String {
    format!("{}{body}{CLOSING}", opening(title))
}

/// What comes before the body, for a page that is written piece by piece.
pub fn opening(title: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n",
        escape_markup(title),
        include_str!("page.css"),
    )
}

pub const CLOSING: &str = "</body>\n</html>\n";

/// Styled text, for use inside an element.
pub fn inline(line: &Line) -> String {
    let span = |(tone, text): &(Tone, String)| match tone {
        Tone::Plain => escape_markup(text),
        _ => format!("<span class=\"{}\">{}</span>", class_of(*tone), escape_markup(text)),
    };
    line.spans().iter().map(span).collect()
}

/// Styled lines, laid out as a terminal would.
pub fn block(lines: &[Line]) -> String {
    format!("<pre>{}</pre>\n", lines.iter().map(inline).collect::<Vec<_>>().join("\n"))
}

pub fn class_of(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain | Tone::Painted(_) => "plain",
        Tone::Strong => "strong",
        Tone::Faint => "faint",
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Caution => "caution",
        Tone::Expected => "expected",
        Tone::ExpectedWord => "expected word",
        Tone::Actual => "actual",
        Tone::ActualWord => "actual word",
    }
}

/// The page of `judge test`.
pub fn runs(runs: &[Run]) -> String {
    let title = match runs {
        [only] => format!("{} on {}", only.solution, only.problem),
        _ => "Test results".into(),
    };
    let sections = runs.iter().enumerate().map(|(index, run)| section(index, run));
    page(&title, &sections.collect::<String>())
}

fn section(run_index: usize, run: &Run) -> String {
    let mut html = format!(
        "<h1>{} on {}</h1>\n<p>{} <span class=\"faint\">· {}</span></p>\n",
        escape_markup(&run.solution),
        escape_markup(&run.problem),
        inline(&run::summary(run)),
        run::isolation(&run.isolation),
    );
    if run.cases.is_empty() {
        let text = run.message.as_deref().unwrap_or_default();
        return html + &block(&failure::message(text, Tone::Plain, COMPILER_LINES));
    }
    if !run.groups.is_empty() {
        html += &block(&groups::table(run, VIEW));
    }
    html += "<table>\n<tr><th>Verdict<th>Case<th>CPU time<th>Memory<th>Message\n";
    let mut details = String::new();
    for (index, case) in run.cases.iter().enumerate() {
        let mut name = escape_markup(&case.name);
        if !matches!(case.verdict, Verdict::Accepted | Verdict::Skipped) {
            let id = format!("case-{run_index}-{index}");
            name = format!("<a href=\"#{id}\">{name}</a>");
            details += &format!("<div id=\"{id}\">{}</div>\n", block(&failure::draw(case, VIEW)));
        }
        html += &row(case, &name);
    }
    html + "</table>\n" + &details
}

fn row(case: &CaseResult, name: &str) -> String {
    let message = case.message.as_deref().and_then(|text| text.lines().next());
    format!(
        "<tr><td class=\"{}\">{}<td>{name}<td class=\"number\">{}<td class=\"number\">{}<td>{}\n",
        class_of(Tone::of(case.verdict)),
        case.verdict,
        time(case.cpu_ms),
        memory(case.memory_kib),
        inline(&Line::new(Tone::Plain, message.unwrap_or_default()).clipped(VIEW.width)),
    )
}
