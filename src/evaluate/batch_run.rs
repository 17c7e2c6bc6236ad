//! A program that is given its whole input and writes one output: a solution, generator, validator
//! or grader.

use crate::build::{Runnable, files_under};
use crate::cache::Key;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::exec::{Blob, Completed, FileSet, Invocation};
use crate::host::Host;
use crate::model::{Limits, Settings};
use std::path::PathBuf;

use super::CaseFile;

pub struct BatchRun<'a> {
    program: &'a Runnable,
    invocation: Invocation,
    output_file: Option<PathBuf>,
}

impl<'a> BatchRun<'a> {
    /// With an empty input, and its output on stdout.
    pub fn new(program: &'a Runnable, arguments: &[String], limits: Limits) -> Self {
        Self { program, invocation: program.invocation(arguments, limits), output_file: None }
    }

    #[must_use]
    pub fn stdin(mut self, input: Blob) -> Self {
        self.invocation.stdin = input;
        self
    }

    /// Its output is the file `name`, if there is one, in place of stdout.
    #[must_use]
    pub fn output_file(mut self, name: Option<&str>) -> Self {
        if let Some(name) = name {
            self.invocation.files_out.push(name.into());
            self.invocation.current_folder = None;
            self.output_file = Some(name.into());
        }
        self
    }

    /// Gives `input` and takes the output as for a solution: by the files that `settings` name, if any.
    #[must_use]
    pub fn as_solution(mut self, input: Blob, settings: &Settings) -> Self {
        match &settings.input_file {
            Some(name) => {
                self.invocation.files_in.add(name, input);
                self.invocation.current_folder = None;
            }
            None => self.invocation.stdin = input,
        }
        self.output_file(settings.output_file.as_deref())
    }

    /// Its `Completed` will have those of these files that it writes.
    #[must_use]
    pub fn collecting(mut self, names: &[&str]) -> Self {
        self.invocation.files_out.extend(names.iter().map(PathBuf::from));
        self
    }

    /// Puts `files` in its working folder.
    #[must_use]
    pub fn with_files(mut self, files: &FileSet) -> Self {
        self.invocation.files_in.add_all("", files);
        self
    }

    /// A cache key that covers everything that decides the output.
    pub fn digest(&self) -> Result<Key> {
        let mut key = self.invocation.digest()?;
        key.add(&self.program.identity);
        Ok(key)
    }

    /// The output is `None` if the program did not write its file.
    pub fn run(&self, host: &Host, cancel: &Cancel) -> Result<(Completed, Option<Blob>)> {
        let completed = host.executor.run(&self.invocation, cancel)?;
        let output = match &self.output_file {
            Some(name) => completed.files.file(name).cloned(),
            None => Some(completed.stdout.clone()),
        };
        Ok((completed, output))
    }
}

/// What is beneath each of `folders`, as one set of files to put beside a program.
pub fn files_in_folders(folders: &[PathBuf]) -> Result<FileSet> {
    let mut files = FileSet::default();
    for folder in folders {
        for (name, data) in files_under(folder)? {
            files.add(name, CaseFile::open(&data, false)?.blob()?);
        }
    }
    Ok(files)
}
