//! A problem's page, and a contest's booklet.

use super::document::{self, data_url, sample_side};
use super::page;
use crate::contest::letter;
use crate::model::{Settings, TimeSource};
use crate::statement::{SampleText, Statement, Text};
use crate::text::{count, escape_prose};

pub fn problem_page(statement: &Statement) -> String {
    styled_page(&statement.title, &article(statement, None))
}

pub fn editorial_page(problem: &str, editorial: &Text) -> String {
    styled_page(&editorial_title(problem, editorial), &editorial_article(problem, editorial))
}

/// For any page that has statement.css.
pub fn editorial_article(problem: &str, editorial: &Text) -> String {
    let title = escape_prose(&editorial_title(problem, editorial));
    let body = document::render(&editorial.nodes, editorial) + &pdf(editorial);
    format!("<article>\n<h1>{title}</h1>\n{body}</article>\n")
}

fn editorial_title(problem: &str, editorial: &Text) -> String {
    editorial.title.clone().unwrap_or_else(|| format!("{problem}: editorial"))
}

/// A cover that lists the problems, and then each on a new page under its letter.
pub fn booklet(title: &str, statements: &[Statement]) -> String {
    let mut cover = format!(
        "<header class=\"cover\">\n<h1>{}</h1>\n<p class=\"faint\">{}</p>\n<table>\n\
         <tr><th colspan=\"2\">Problem<th class=\"right\">Time<th class=\"right\">Memory\n",
        escape_prose(title),
        count(statements.len(), "problem"),
    );
    let mut articles = String::new();
    for (position, statement) in statements.iter().enumerate() {
        let letter = letter(position);
        cover += &format!(
            "<tr><td>{letter}<td><a href=\"#{letter}\">{}</a><td class=\"right\">{}<td class=\"right\">{}\n",
            escape_prose(&statement.title),
            time_limit(&statement.settings),
            memory_limit(&statement.settings),
        );
        articles += &article(statement, Some(&letter));
    }
    styled_page(title, &format!("{cover}</table>\n</header>\n{articles}"))
}

fn styled_page(title: &str, body: &str) -> String {
    page(title, body).replacen("</style>", concat!(include_str!("statement.css"), "</style>"), 1)
}

/// One problem, for any page that has statement.css.
pub fn article(statement: &Statement, letter: Option<&str>) -> String {
    let title = escape_prose(&statement.title);
    let mut html = match letter {
        Some(letter) => format!("<article id=\"{letter}\">\n<h1>{letter}. {title}</h1>\n"),
        None => format!("<article>\n<h1>{title}</h1>\n"),
    };
    html += &format!("<p class=\"limits\">{}</p>\n", escape_prose(&limits(&statement.settings)));
    let no_text = Text::default();
    let text = statement.text.as_ref().unwrap_or(&no_text);
    let (before, after) = statement.text_around_samples();
    html += &document::render(before, text);
    html += &pdf(text);
    for (sample, number) in statement.samples.iter().zip(1..) {
        let side = |side: &SampleText| {
            let cut = if side.is_cut { "…" } else { "" };
            sample_side(side.label, &format!("{}{cut}", side.text))
        };
        let sides: String = sample.iter().map(side).collect();
        html += &format!("<h3>Sample {number}</h3>\n<div class=\"sample\">{sides}</div>\n");
    }
    html + &document::render(after, text) + "</article>\n"
}

/// A link to the file, and its pages.
fn pdf(text: &Text) -> String {
    let Some(file) = &text.pdf else { return String::new() };
    let mut html = format!(
        "<p class=\"download\"><a download=\"statement.pdf\" href=\"{}\">Download it as a PDF file</a></p>\n",
        data_url(file)
    );
    for (picture, number) in text.pages.iter().zip(1..) {
        html +=
            &format!("<img class=\"page\" src=\"{}\" alt=\"Page {number}\">\n", data_url(picture));
    }
    html
}

fn limits(settings: &Settings) -> String {
    let mut parts = vec![
        format!("Time limit: {}", time_limit(settings)),
        format!("Memory limit: {}", memory_limit(settings)),
    ];
    parts.extend(settings.input_file.iter().map(|name| format!("Input file: {name}")));
    parts.extend(settings.output_file.iter().map(|name| format!("Output file: {name}")));
    if settings.interactor.is_some() {
        parts.push("Interactive".into());
    }
    parts.join(" · ")
}

fn time_limit(settings: &Settings) -> String {
    match settings.time_source {
        TimeSource::Pending => "not set".into(),
        _ => format!("{} s", settings.limits().cpu.as_secs_f64()),
    }
}

fn memory_limit(settings: &Settings) -> String {
    format!("{} MiB", settings.limits().memory >> 20)
}
