//! A problem as a contestant reads it: title, limits, text and samples. `report` draws it.

use crate::cancel::Cancel;
use crate::contest::refuse_during_contest;
use crate::engine::{Session, Trust};
use crate::error::{Context, Error, Result};
use crate::evaluate::CaseFile;
use crate::host::Host;
use crate::model::{About, Data, Problem, Settings};
use crate::text::read_text;
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_SAMPLE_BYTES: u64 = 64 << 10;

pub struct Statement {
    pub title: String,
    pub about: About,
    /// The limits and checking in force.
    pub settings: Settings,
    pub case_count: usize,
    pub text: Option<Document>,
    /// Empty if the text has them already, or if the problem is interactive.
    pub samples: Vec<Sample>,
}

/// A statement's or an editorial's text.
pub enum Document {
    Markdown(String),
    /// Plain text or TeX.
    Verbatim(String),
    /// A file that needs another program, such as a PDF.
    File(PathBuf),
}

pub struct Sample {
    pub input: SampleText,
    pub answer: Option<SampleText>,
}

/// The start of a sample's input or answer.
pub struct SampleText {
    pub text: String,
    pub is_cut: bool,
}

impl Statement {
    pub fn of(host: &Host, problem: &Problem, cancel: &Cancel) -> Result<Self> {
        let problem = problem.whole();
        let session = Session::untimed(host, problem, &Settings::default(), cancel)?;
        let about = problem.about.clone();
        let mut title = about.title.clone().unwrap_or_else(|| problem.name.clone());
        let mut text = about.statement.as_deref().map(Document::read).transpose()?;
        let mut has_samples = false;
        if let Some(Document::Markdown(markdown)) = &mut text {
            if let Some(rest) = markdown.trim_start().strip_prefix("# ") {
                let (heading, body) = rest.split_once('\n').unwrap_or((rest, ""));
                title = heading.to_owned();
                *markdown = body.to_owned();
            }
            has_samples = markdown.contains("```input");
        }
        // An interactive problem's input is what its solution must find out.
        let is_interactive = session.settings.interactor.is_some();
        let samples = if has_samples || is_interactive { Vec::new() } else { samples(&session)? };
        Ok(Self {
            title: title.trim().to_owned(),
            about,
            settings: session.settings.clone(),
            case_count: problem.cases.len(),
            text,
            samples,
        })
    }
}

/// An error while the problem is in a running contest.
pub fn editorial(host: &Host, problem: &Problem) -> Result<Document> {
    refuse_during_contest(host, problem, "editorial")?;
    match &problem.about.editorial {
        Some(path) => Document::read(path),
        None => Err(Error::new(format!("{} has no editorial", problem.name))),
    }
}

impl Document {
    fn read(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str() {
            Some("md") => Self::Markdown(read_text(path)?),
            Some("tex" | "txt") => Self::Verbatim(read_text(path)?),
            _ => Self::File(path.to_owned()),
        })
    }
}

fn samples(session: &Session) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for case in session.problem.cases.iter().filter(|case| case.is_sample) {
        let ready = session.produce(case, Trust::Hashes, session.cancel)?;
        let input = SampleText::read(&ready.case.input)?;
        let answer = ready.case.answer.as_ref().map(SampleText::read).transpose()?;
        samples.push(Sample { input, answer });
    }
    Ok(samples)
}

impl SampleText {
    fn read(data: &Data) -> Result<Self> {
        let file = CaseFile::open(data, true)?;
        let mut bytes = Vec::new();
        file.reader().take(MAX_SAMPLE_BYTES).read_to_end(&mut bytes).doing("read a sample")?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Self { text, is_cut: file.size() > MAX_SAMPLE_BYTES })
    }
}
