//! A problem as a contestant reads it: title, limits, text and samples. `report` draws it.
//!
//! `markdown` and `latex` read a `Text` into one `document` tree, from which the terminal's lines,
//! the HTML page and an exported package's LaTeX are all made.

pub mod document;
pub mod formula;
mod latex;
pub mod markdown;
mod pictures;
mod text;

pub use pictures::Media;
pub use text::{Text, joined_sections};

use crate::cancel::Cancel;
use crate::contest::refuse_during_contest;
use crate::engine::{Session, Trust};
use crate::error::{Context, Error, Result};
use crate::evaluate::CaseFile;
use crate::host::Host;
use crate::model::{About, Data, Problem, Settings};
use document::{Node, walk};
use std::io::Read;

const MAX_SAMPLE_BYTES: u64 = 64 << 10;

pub struct Statement {
    pub title: String,
    pub about: About,
    /// The limits and checking in force.
    pub settings: Settings,
    pub case_count: usize,
    pub text: Option<Text>,
    /// Empty if the text has them already.
    pub samples: Vec<Sample>,
}

/// An input with its answer, or a dialogue.
pub type Sample = Vec<SampleText>;

/// The start of one of a sample's files.
pub struct SampleText {
    /// `input`, `output` or `interaction`.
    pub label: &'static str,
    pub text: String,
    pub is_cut: bool,
}

impl Statement {
    pub fn of(host: &Host, problem: &Problem, cancel: &Cancel) -> Result<Self> {
        Self::in_session(&Session::untimed(host, problem.whole(), &Settings::default(), cancel)?)
    }

    /// With its pictures.
    pub fn for_page(session: &Session) -> Result<Self> {
        let mut statement = Self::in_session(session)?;
        if let Some(text) = &mut statement.text {
            text.embed_files(&session.builder)?;
            // A typeset statement has its samples in it.
            if !text.pages.is_empty() {
                statement.samples.clear();
            }
        }
        Ok(statement)
    }

    fn in_session(session: &Session) -> Result<Self> {
        let problem = session.problem;
        let about = problem.about.clone();
        let text = about.statement.as_deref().map(|path| Text::read(problem, path)).transpose()?;
        let title = text.as_ref().and_then(|text| text.title.clone()).or(about.title.clone());
        let nodes = text.as_ref().map_or(&[][..], |text| &text.nodes);
        let has_samples = walk(nodes).iter().any(|node| node.sample_side().is_some());
        Ok(Self {
            title: title.unwrap_or_else(|| problem.name.clone()).trim().to_owned(),
            settings: session.settings.clone(),
            case_count: problem.cases.len(),
            samples: if has_samples { Vec::new() } else { samples(session)? },
            about,
            text,
        })
    }

    /// The text that comes before the samples, and that which follows them.
    pub fn text_around_samples(&self) -> (&[Node], &[Node]) {
        let nodes = self.text.as_ref().map_or(&[][..], |text| &text.nodes);
        nodes.split_at(nodes.iter().position(|node| *node == Node::Samples).unwrap_or(nodes.len()))
    }
}

/// An error while the problem is in a running contest.
pub fn editorial(host: &Host, problem: &Problem) -> Result<Text> {
    refuse_during_contest(host, problem, "editorial")?;
    match &problem.about.editorial {
        Some(path) => Text::read(problem.whole(), path),
        None => Err(Error::new(format!("{} has no editorial", problem.name))),
    }
}

fn samples(session: &Session) -> Result<Vec<Sample>> {
    let problem = session.problem;
    let mut samples = Vec::new();
    for path in &problem.about.dialogues {
        samples.push(vec![SampleText::read("interaction", &Data::File(path.clone()))?]);
    }
    // An interactive problem's input is what its solution must find out.
    if session.settings.interactor.is_some() || !samples.is_empty() {
        return Ok(samples);
    }
    for case in problem.cases.iter().filter(|case| case.is_sample) {
        let ready = session.produce(case, Trust::Hashes, session.cancel)?;
        // An ICPC package may keep other files for showing, such as an output in place of an answer.
        let shown = |extensions: &[&str], own: Option<&Data>| {
            let beside = |extension: &&str| Some(case.input.path()?.with_extension(extension));
            let is_package = session.settings.is_foreign_package;
            let other =
                extensions.iter().filter_map(beside).find(|path| is_package && path.is_file());
            other.map(Data::File).or(own.cloned())
        };
        let input = shown(&["in.statement"], Some(&ready.case.input));
        let output = shown(&["ans.statement", "out"], ready.case.answer.as_ref());
        let sides = [("input", input), ("output", output)].into_iter();
        let texts = sides.filter_map(|(label, data)| Some(SampleText::read(label, &data?)));
        samples.push(texts.collect::<Result<_>>()?);
    }
    Ok(samples)
}

impl SampleText {
    fn read(label: &'static str, data: &Data) -> Result<Self> {
        let file = CaseFile::open(data, true)?;
        let mut bytes = Vec::new();
        file.reader().take(MAX_SAMPLE_BYTES).read_to_end(&mut bytes).doing("read a sample")?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Self { label, text, is_cut: file.size() > MAX_SAMPLE_BYTES })
    }
}
