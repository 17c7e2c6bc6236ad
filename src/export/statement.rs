//! The package's statement in LaTeX, from which contest tools make PDFs, with its pictures.

use super::latex::{LatexWriter, escape};
use super::{Writer, portable};
use crate::error::{Error, Result};
use crate::statement::Text;
use std::collections::BTreeMap;

/// The kinds of picture that pdfLaTeX takes.
const PICTURE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

impl Writer<'_> {
    pub(super) fn write_statement(&mut self) -> Result<()> {
        let problem = self.session.problem;
        let about = &problem.about;
        let folder = if self.is_legacy { "problem_statement" } else { "statement" };
        let text = about.statement.as_deref().map(|path| Text::read(problem, path)).transpose()?;
        if text.is_none() {
            self.warn("there is no statement.md, so the statement is only a title");
        }
        let text = text.unwrap_or_default();
        if let Some(editorial) = about.editorial.as_ref().filter(|_| !self.is_legacy) {
            let extension = editorial.extension().unwrap_or_default().display();
            self.copy(editorial, &format!("solution/solution.en.{extension}"))?;
        }
        if text.is_pdf() {
            return self.copy(&text.path, &format!("{folder}/problem.en.pdf"));
        }
        // For DOMjudge, these are told when its page is made.
        for warning in if self.is_legacy { &[][..] } else { &text.warnings } {
            self.warn(format!("in the statement, {warning}"));
        }
        let writer = LatexWriter {
            // A system shows an interactive problem's sample as an input, which explains nothing.
            keeps_samples: self.session.settings.interactor.is_some(),
            pictures: self.copy_pictures(&text, folder)?,
        };
        let title = about.title.as_ref().unwrap_or(&problem.name).replace('\n', " ");
        let mut heading = format!("\\problemname{{{}}}\n\n", escape(&title));
        if escape(&title) != title {
            heading.insert_str(0, &format!("%% plainproblemname: {title}\n"));
        }
        self.write(&format!("{folder}/problem.en.tex"), heading + &writer.document(&text.nodes))
    }

    /// Returns the name in `folder` of each picture that could be copied.
    fn copy_pictures(&mut self, text: &Text, folder: &str) -> Result<BTreeMap<String, String>> {
        let mut names = BTreeMap::new();
        for source in text.picture_sources() {
            let found = text.picture_file(&source).and_then(|path| {
                let extension =
                    path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
                if PICTURE_EXTENSIONS.contains(&&*extension) {
                    return Ok((path, extension));
                }
                Err(Error::new("LaTeX takes only PNG, JPEG and PDF files"))
            });
            let (path, extension) = match found {
                Ok(found) => found,
                Err(error) => {
                    self.warn(format!(
                        "the picture {source} is left out of the LaTeX statement: {error}"
                    ));
                    continue;
                }
            };
            let mut stem =
                portable(&path.file_stem().unwrap_or_default().to_string_lossy()).replace('.', "-");
            while self.root.join(folder).join(format!("{stem}.{extension}")).exists() {
                stem.push('x');
            }
            self.copy(&path, &format!("{folder}/{stem}.{extension}"))?;
            names.insert(source, format!("{stem}.{extension}"));
        }
        Ok(names)
    }
}
