//! A problem as a learner reads it.

use crate::cancel::Cancel;
use crate::engine::{Session, Trust};
use crate::error::{Context, Error, Result};
use crate::evaluate::CaseFile;
use crate::host::Host;
use crate::model::{Data, Problem, Settings};
use crate::report::catalogue::difficulty_name;
use crate::report::columns::plain;
use crate::report::markdown;
use crate::report::{self, Line, Tone, View};
use crate::text::{count, read_text};
use std::io::Read;
use std::path::Path;

/// Prose is hard to read any wider.
const WIDEST: usize = 100;
const SAMPLE_LINES: usize = 60;
const SAMPLE_BYTES: u64 = 64 << 10;

/// The title, limits, statement and samples.
pub fn draw(host: &Host, problem: &Problem, view: View, cancel: &Cancel) -> Result<Vec<Line>> {
    let session = Session::untimed(host, problem, &Settings::default(), cancel)?;
    let about = &problem.about;
    let text = about.statement.as_deref().filter(|path| is_markdown(path)).map(read_text);
    let text = text.transpose()?.unwrap_or_default();
    let (heading, body) = match text.trim_start().strip_prefix("# ") {
        Some(rest) => rest.split_once('\n').unwrap_or((rest, "")),
        None => (about.title.as_ref().unwrap_or(&problem.name).as_str(), text.as_str()),
    };
    let mut facts: Vec<&str> = about.difficulty.map(difficulty_name).into_iter().collect();
    facts.extend(about.topics.iter().map(String::as_str));
    let cases = count(problem.cases.len(), "case");
    let mut lines = vec![Line::new(Tone::Strong, heading.trim())];
    lines.extend((!facts.is_empty()).then(|| Line::new(Tone::Faint, facts.join(" · "))));
    lines.push(plain(format!("{} · {cases}", report::run::rules(&session.settings))));
    lines.push(Line::default());
    match &about.statement {
        Some(path) if is_markdown(path) => {
            lines.extend(markdown::render(body, view.width.min(WIDEST)))
        }
        Some(path) => lines.extend(document(path, view)?),
        None => {
            let place = about.origin.as_ref().map_or(String::new(), |text| format!("; see {text}"));
            lines.push(Line::new(Tone::Faint, format!("It has no statement here{place}")));
        }
    }
    // An interactive problem's input is what its solution must find out.
    if !body.contains("```input") && session.settings.interactor.is_none() {
        lines.extend(samples(&session, view)?);
    }
    Ok(lines)
}

pub fn editorial(problem: &Problem, view: View) -> Result<Vec<Line>> {
    let missing = || Error::new(format!("{} has no editorial", problem.name));
    document(problem.about.editorial.as_deref().ok_or_else(missing)?, view)
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}

/// Markdown is drawn, plain text and TeX are shown as they are, and anything else is pointed to.
fn document(path: &Path, view: View) -> Result<Vec<Line>> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    Ok(match extension.to_str() {
        Some("md") => markdown::render(&read_text(path)?, view.width.min(WIDEST)),
        Some("tex" | "txt") => Line::each("", Tone::Plain, read_text(path)?.trim_end()),
        _ => vec![plain(format!("Open {}", report::short_path(path)))],
    })
}

fn samples(session: &Session, view: View) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for (index, case) in session.problem.cases.iter().filter(|case| case.is_sample).enumerate() {
        let ready = session.produce(case, Trust::Hashes, session.cancel)?;
        lines.extend([Line::default(), Line::new(Tone::Strong, format!("Sample {}", index + 1))]);
        for (label, data) in
            [("input", Some(&ready.case.input)), ("output", ready.case.answer.as_ref())]
        {
            if let Some(data) = data {
                lines.extend([Line::default(), Line::new(Tone::Faint, label)]);
                lines.extend(start_of(data, view)?);
            }
        }
    }
    Ok(lines)
}

fn start_of(data: &Data, view: View) -> Result<Vec<Line>> {
    let (file, mut bytes) = (CaseFile::open(data, true)?, Vec::new());
    file.reader().take(SAMPLE_BYTES).read_to_end(&mut bytes).doing("read a sample")?;
    let mut lines = Line::each("    ", Tone::Plain, &String::from_utf8_lossy(&bytes));
    let is_cut = lines.len() > SAMPLE_LINES || file.size > SAMPLE_BYTES;
    lines.truncate(SAMPLE_LINES);
    lines.extend(is_cut.then(|| Line::new(Tone::Faint, "    …")));
    Ok(lines.into_iter().map(|line| line.clipped(view.width * 4)).collect())
}
