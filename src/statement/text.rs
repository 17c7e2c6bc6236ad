//! A statement's or an editorial's file, read into a tree, with the pictures that it shows.

use super::document::{Node, Picture, Role, plain_text, walk};
use super::pictures::{self, Media};
use super::{formula, latex, markdown};
use crate::build::Builder;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Problem;
use crate::text::read_text;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// Polygon's files, each with the LaTeX that comes before it.
const SECTIONS: [(&str, &str); 6] = [
    ("legend.tex", ""),
    ("input.tex", "\\InputFile"),
    ("output.tex", "\\OutputFile"),
    ("interaction.tex", "\\Interaction"),
    ("scoring.tex", "\\Scoring"),
    ("notes.tex", "\\Examples\\Note"),
];
const MAX_PICTURE_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Text {
    pub path: PathBuf,
    /// Its own first heading, which `nodes` then lacks.
    pub title: Option<String>,
    pub nodes: Vec<Node>,
    /// What is left out, each thing once.
    pub warnings: Vec<String>,
    /// By the names that `nodes` has for them. Empty until `embed_files` is called, as are the next two.
    pub pictures: BTreeMap<String, Media>,
    /// The whole text, if that is a PDF file, and a picture of each of its pages.
    pub pdf: Option<Media>,
    pub pages: Vec<Media>,
    root: PathBuf,
    folder: PathBuf,
}

impl Text {
    /// `path` is a file, or a folder of Polygon's sections.
    pub fn read(problem: &Problem, path: &Path) -> Result<Self> {
        let folder = if path.is_dir() { path.to_owned() } else { path.with_file_name("") };
        let mut text =
            Self { path: path.to_owned(), root: problem.root.clone(), folder, ..Self::default() };
        let build_config = &problem.build_config;
        let read_file = |name: &str| {
            let path = pictures::find_within(&text.root, &text.folder, name, &["tex"])?;
            read_text(&path).ok().filter(|_| path.extension() == Some("tex".as_ref()))
        };
        let mut constants = build_config.constants.clone();
        constants.extend(
            problem
                .settings
                .time_limit
                .map(|seconds| (latex::TIME_LIMIT.into(), seconds.to_string())),
        );
        let mut warnings = Vec::new();
        let mut from_latex =
            |source: &str| latex::parse(source, &constants, &read_file, &mut warnings);
        let mut nodes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if path.is_dir() => from_latex(&joined_sections(path)?),
            Some("tex") => from_latex(&read_text(path)?),
            Some("pdf") => Vec::new(),
            _ => {
                let source = build_config.fill_constants(read_text(path)?.as_bytes());
                markdown::parse(&String::from_utf8_lossy(&source), &mut warnings)
            }
        };
        if let Some(Node::Element(Role::Heading(1), title)) = nodes.first() {
            text.title = Some(plain_text(title)).filter(|title| !title.is_empty());
            nodes.remove(0);
        }
        for node in walk(&nodes) {
            if let Node::Formula { tex, is_displayed } = node
                && let Err(cause) = formula::as_mathml(tex, *is_displayed)
            {
                warnings.push(format!("the formula {tex:.60} is shown as TeX: {cause}"));
            }
        }
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(Self { nodes, warnings, ..text })
    }

    pub fn is_pdf(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
    }

    /// The name of each picture, once.
    pub fn picture_sources(&self) -> Vec<String> {
        let mut sources = Vec::new();
        for node in walk(&self.nodes) {
            if let Node::Picture(Picture { source, .. }) = node
                && !sources.contains(source)
            {
                sources.push(source.clone());
            }
        }
        sources
    }

    pub fn picture_file(&self, source: &str) -> Result<PathBuf> {
        pictures::find(&self.root, &self.folder, source)
    }

    /// Reads all that a page needs in order to stand alone. What cannot be read gets a warning.
    pub fn embed_files(&mut self, builder: &Builder) -> Result<()> {
        if self.is_pdf() {
            let pdf = Media::read(&self.path).map_err(|error| error.about(self.path.display()))?;
            self.pages = self
                .or_warn(pdf.pages(builder), "the statement is only linked")?
                .unwrap_or_default();
            self.pdf = Some(pdf);
        }
        let mut total_bytes = 0;
        for source in self.picture_sources() {
            let picture = self.picture_file(&source).and_then(|path| {
                if total_bytes > MAX_PICTURE_BYTES {
                    return Err(Error::new(format!(
                        "the pictures are past {} MiB",
                        MAX_PICTURE_BYTES >> 20
                    )));
                }
                Media::read(&path)?.into_picture(builder)
            });
            if let Some(picture) =
                self.or_warn(picture, &format!("the picture {source} is left out"))?
            {
                total_bytes += picture.bytes.len();
                self.pictures.insert(source, picture);
            }
        }
        Ok(())
    }

    fn or_warn<T>(&mut self, result: Result<T>, consequence: &str) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind() == ErrorKind::Other => {
                self.warnings.push(format!("{consequence}: {error}"));
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}

/// A folder of Polygon's sections, as one LaTeX text.
pub fn joined_sections(folder: &Path) -> Result<String> {
    let mut joined = String::new();
    for (name, heading) in SECTIONS {
        let path = folder.join(name);
        let section = if path.is_file() { read_text(&path)? } else { String::new() };
        if !section.trim().is_empty() {
            joined += &format!("{heading}\n\n{section}\n\n");
        }
    }
    Ok(joined)
}
