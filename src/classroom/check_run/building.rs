//! The steps that build the student's program, and that look at its style.

use super::CheckRun;
use crate::classroom::CheckEvidence;
use crate::classroom::arrange::not_found;
use crate::classroom::build::{Build, defines_main};
use crate::classroom::call::driver::Driver;
use crate::classroom::failure::{Failure, StepResult};
use crate::classroom::suite::is_glob;
use crate::style::{Reviewer, StyleChoice};
use crate::text::clean_reader;
use glob::Pattern;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_STYLE_ROWS: usize = 30;

impl CheckRun<'_> {
    pub(super) fn build(&mut self, names: &[String]) -> StepResult {
        let session = &self.examiner.session;
        let sources = self.sources_named(names)?;
        let main = sources[0].clone();
        self.log.push(format!("compiling {}...", main.display()));
        let tree = &self.state.tree;
        let has_main =
            sources.iter().filter_map(|path| tree.file(path)).any(|bytes| defines_main(bytes));
        let driver = session.host.languages.of_path(&main).and_then(Driver::of);
        let build = match driver.filter(|driver| *driver != Driver::Java) {
            // Where functions are checked, a file of functions is a whole answer.
            Some(driver) if !has_main && !self.examiner.suite.calls.is_empty() => {
                Build::with_calls(session, tree, driver, &main, &[])?
            }
            _ => Build::new(session, tree.clone(), sources)?,
        };
        self.state.build = Some(Arc::new(build));
        Ok(())
    }

    /// The main source comes first.
    fn sources_named(&mut self, names: &[String]) -> StepResult<Vec<PathBuf>> {
        let mut sources = Vec::new();
        for name in names.iter().filter(|name| !is_glob(name)) {
            sources.push(self.find_source(Some(name))?);
        }
        if names.is_empty() {
            sources.push(self.find_source(None)?);
        }
        let submission = self.submission;
        let program = submission.source.as_ref().ok();
        let tree = self.tree()?;
        let patterns: Vec<Pattern> = names.iter().flat_map(|name| Pattern::new(name)).collect();
        let is_named = |path: &&Path| patterns.iter().any(|pattern| pattern.matches_path(path));
        let mut matched: Vec<&Path> = tree.paths().filter(is_named).collect();
        matched.retain(|path| {
            !sources.iter().chain(&submission.originals).any(|source| source == path)
        });
        matched.sort_by_key(|path| program.is_none_or(|program| program != path));
        // A student's own test program must not give the build a second `main`.
        let has_main = |path: &Path| tree.file(path).is_some_and(|bytes| defines_main(bytes));
        for path in matched {
            if !has_main(path) {
                sources.push(path.to_owned());
            } else if !sources.iter().any(|source| has_main(source)) {
                sources.insert(0, path.to_owned());
            }
        }
        if sources.is_empty() {
            return Err(Failure::new(not_found(&names.join(" or "), tree)).into());
        }
        Ok(sources)
    }

    /// What was built last, if anything. It is made again if the cache has lost it meanwhile.
    pub(super) fn latest_build(&mut self) -> StepResult<Option<Arc<Build>>> {
        if let Some(build) = &mut self.state.build
            && build.runnable.is_damaged()
        {
            *build = Arc::new(build.rebuilt(&self.examiner.session)?);
        }
        Ok(self.state.build.clone())
    }

    /// The student's file that was built last, or else the program's source.
    pub(super) fn program_source(&mut self) -> StepResult<PathBuf> {
        let built = self.state.build.as_ref().map(|build| build.source());
        match built.filter(|source| self.submission.tree.contains(source)) {
            Some(source) => Ok(source.to_owned()),
            None => self.find_source(None),
        }
    }

    pub(super) fn check_style(&mut self, least_score: f64) -> StepResult {
        let name = self.program_source()?;
        self.log.push(format!("checking the style of {}...", name.display()));
        // As it was handed in, whatever earlier steps have done to it.
        let bytes = self.submission.tree.file(&name).map_or(&[][..], |bytes| bytes);
        let mut clean = Vec::new();
        // Reading from memory cannot fail.
        let _ = clean_reader(bytes).read_to_end(&mut clean);
        // The formatter's settings are then looked for beside the checks, not among the student's files.
        let checks_file = self.examiner.suite.file.as_deref().unwrap_or(Path::new(""));
        let place = checks_file.with_file_name(name.file_name().unwrap_or_default());
        let host = self.examiner.session.host;
        let reviewer = Reviewer { host, choice: StyleChoice::Auto, cancel: self.cancel };
        let review = match reviewer.review(&String::from_utf8_lossy(&clean), &place, None)? {
            Ok(review) => review,
            Err(complaint) => {
                let reason = format!("{} cannot be formatted", name.display());
                return Err(Failure::with_message(reason, complaint.message.as_bytes()).into());
            }
        };
        if review.score >= least_score {
            return Ok(());
        }
        let reason = format!(
            "{} scores {:.2} in {}, where {least_score:.2} is needed",
            name.display(),
            review.shown_score(),
            review.style
        );
        let mut difference = review.difference;
        difference.rows.truncate(MAX_STYLE_ROWS);
        let evidence = vec![CheckEvidence::Difference { difference, actual_name: "yours".into() }];
        Err(Failure { evidence, ..Failure::new(reason) }.into())
    }
}
