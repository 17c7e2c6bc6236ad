//! Judges one submission on one package, with the engine that `judge test` and `judge check` use.

use crate::build::write_all;
use crate::cache::{Entry, Key};
use crate::cancel::Cancel;
use crate::classroom::{Audience, Examiner};
use crate::engine::{Session, TestOptions};
use crate::error::{Context, Error, Result};
use crate::host::Host;
use crate::model::{Program, Settings};
use crate::remote::Report;
use crate::remote::terms::FILES;
use crate::remote::terms::SourceFiles;
use crate::server::problems::{FetchedProblem, PackageFacts};
use std::path::{Path, PathBuf};

/// The folder that holds a submission's files, and nothing else.
const FOLDER: &str = "submission";

pub struct Task<'a> {
    pub host: &'a Host,
    pub fetched: &'a FetchedProblem,
    pub facts: &'a PackageFacts,
    pub language: &'a str,
    pub files: &'a SourceFiles,
    pub cancel: &'a Cancel,
}

impl Task<'_> {
    pub fn judge(&self) -> Result<Report> {
        let time_limit = self.facts.is_time_limit_inferred.then_some(self.facts.time_limit);
        let overrides = Settings { time_limit, ..Settings::default() };
        let session = Session::new(self.host, &self.fetched.problem, &overrides, self.cancel)?;
        let (entry, path) = self.lay_out()?;
        let report = if self.fetched.has_checks {
            self.run_checks(session, &path)?
        } else {
            self.run_cases(&session, &entry.path().join(FOLDER), path)?
        };
        // A signal to the whole job also ends the solution, which then seems to have crashed.
        self.cancel.check()?;
        if self.fetched.is_damaged() || entry.is_damaged() {
            return Err(Error::machine("files in the cache were changed while they were in use"));
        }
        Ok(report)
    }

    /// Puts the files in the cache, which no program can read unless it is granted a part. Returns
    /// the path to judge.
    fn lay_out(&self) -> Result<(Entry, PathBuf)> {
        let mut contents: crate::build::Contents = self
            .files
            .iter()
            .map(|(name, bytes)| (Path::new(FOLDER).join(name), bytes.clone()))
            .collect();
        let mut inner = PathBuf::from(FOLDER);
        if self.files.len() == 1 && !self.fetched.has_checks {
            let (name, bytes) = contents.pop_first().unwrap_or_default();
            inner = name;
            // A source's own name could change its verdict: random.py hides Python's module.
            if self.language != FILES {
                inner =
                    Path::new(FOLDER).join(self.host.languages.named(self.language)?.main_file());
            }
            contents.insert(inner.clone(), bytes);
        }
        let mut key = Key::new("submission");
        for (name, bytes) in &contents {
            key.add(name).add_bytes(bytes);
        }
        let entry = self.host.cache.get_or_make("source", &key.finish(), |folder| {
            write_all(&contents, folder).doing("store the submission")
        })?;
        let path = entry.path().join(inner);
        Ok((entry, path))
    }

    fn run_cases(&self, session: &Session, folder: &Path, path: PathBuf) -> Result<Report> {
        let problem = &self.fetched.problem;
        let language = Some(self.language.to_owned()).filter(|language| language != FILES);
        // Without points, the first failure settles the verdict.
        let options =
            TestOptions { fail_fast: problem.scoring.is_none(), ..TestOptions::default() };
        let mut run = session.test(&Program::source_in(path, language), &options, &mut |_| {})?;
        let folder = format!("{}/", folder.display());
        let messages = run.cases.iter_mut().map(|case| &mut case.message).chain([&mut run.message]);
        for text in messages.flatten().chain([&mut run.solution]) {
            *text = text.replace(&folder, "");
        }
        Ok(Report::of_run(problem, run))
    }

    fn run_checks(&self, session: Session, folder: &Path) -> Result<Report> {
        let examiner =
            Examiner::new(session, self.fetched.checks_file.as_deref(), None, Audience::Teacher)?;
        let submission = examiner.read_students_folder(folder)?;
        let results = examiner.examine(&submission, 1, self.cancel, &mut |_, _| {})?;
        Ok(Report::Checks { headings: examiner.headings(), results })
    }
}
