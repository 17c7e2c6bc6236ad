//! Generates cases on demand. They are cached under the SHA-256 of their contents.

use super::Session;
use crate::build::{CompileFailure, Runnable};
use crate::cache::{Entry, Key, sha256};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::evaluate::{CaseFile, execute, fault};
use crate::model::{Case, Data, Generated, Limits, Settings};
use crate::os::files::read_from_start;
use std::fs::File;

const CASES: &str = "case";
const FILE_NAME: &str = "data";
const MAKER_LIMITS: Limits = Limits::new(60, 4096, 1024);

/// A case whose data is all in files, which stay for as long as this lives.
pub struct ReadyCase {
    pub case: Case,
    _entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Cached data with the pinned hash will do, whatever made it.
    Hashes,
    /// The data must be what the programs make now.
    Programs,
}

impl Session<'_> {
    pub fn produce(&self, case: &Case, trust: Trust, cancel: &Cancel) -> Result<ReadyCase> {
        let mut entries = Vec::new();
        let mut resolve = |data: &Data, input: Option<&Data>| {
            let Data::Generated(generated) = data else {
                return Ok(data.clone());
            };
            let entry = self
                .generate(generated, input, trust, cancel)
                .map_err(|error| error.about(&case.name))?;
            let path = entry.path().join(FILE_NAME);
            entries.push(entry);
            Ok(Data::File(path))
        };
        let input = resolve(&case.input, None)?;
        let answer =
            case.answer.as_ref().map(|answer| resolve(answer, Some(&input))).transpose()?;
        Ok(ReadyCase { case: Case { input, answer, ..case.clone() }, _entries: entries })
    }

    /// Makes an input or, given its `input`, an answer.
    fn generate(
        &self,
        generated: &Generated,
        input: Option<&Data>,
        trust: Trust,
        cancel: &Cancel,
    ) -> Result<Entry> {
        let cache = &self.host.cache;
        let pinned = generated.sha256.as_ref();
        if let Some(entry) =
            pinned.filter(|_| trust == Trust::Hashes).and_then(|digest| cache.get(CASES, digest))
        {
            return Ok(entry);
        }
        let program = self.helper(&generated.program)?;
        let case_file =
            input.map(|data| CaseFile::open(data, self.settings.cleans_cases())).transpose()?;
        let interactor = self.settings.interactor.as_ref().filter(|_| input.is_some());
        let mut recipe = Key::new("case");
        if let Some(interactor) = interactor {
            recipe
                .add(&self.helper(interactor)?.identity)
                .add(format!("{:?}", self.settings.passes));
        }
        generated.file.iter().for_each(|name| _ = recipe.add(name));
        recipe.add(&program.identity).add(format!("{:?}", generated.arguments));
        recipe.add(
            case_file
                .as_ref()
                .map(|input| sha256(input.reader()))
                .transpose()
                .doing("read an input")?
                .unwrap_or_default(),
        );
        let known = cache
            .note::<String>(&recipe)
            .and_then(|digest| Some((cache.get(CASES, &digest)?, digest)));
        let (entry, digest) = match known {
            Some(known) => known,
            None => {
                let output = match (interactor, input) {
                    (Some(_), Some(input)) => self.summary_of(&program, input, cancel)?,
                    _ => self.output_of(&program, generated, case_file, cancel)?,
                };
                let digest = sha256(read_from_start(&output)).doing("read generated data")?;
                let entry =
                    cache.store_file(CASES, &digest, FILE_NAME, read_from_start(&output))?;
                cache.write_note(&recipe, &digest);
                (entry, digest)
            }
        };
        match pinned {
            Some(pinned) if *pinned != digest => Err(Error::new(format!(
                "the {} has changed: {} now makes data with the SHA-256 hash {digest}, not the pinned {pinned}",
                if input.is_some() { "answer" } else { "input" },
                self.label(&generated.program),
            ))),
            _ => Ok(entry),
        }
    }

    fn output_of(
        &self,
        program: &Runnable,
        generated: &Generated,
        input: Option<CaseFile>,
        cancel: &Cancel,
    ) -> Result<File> {
        let mut launcher = self.host.launchers.lease()?;
        // A solution keeps to the problem's named files; a generator prints, or has a file of its own.
        let generating = Settings { output_file: generated.file.clone(), ..Settings::default() };
        generating.validate().map_err(Error::new)?;
        let settings = if input.is_some() { &self.settings } else { &generating };
        let input = input.unwrap_or_else(CaseFile::empty);
        let (completed, output) = execute(
            &mut launcher,
            program,
            &generated.arguments,
            &input,
            settings,
            MAKER_LIMITS,
            cancel,
        )?;
        let failure =
            fault(&completed, &MAKER_LIMITS, program).and_then(|judgement| judgement.message);
        output.filter(|_| failure.is_none()).ok_or_else(|| {
            let cause = failure.unwrap_or_else(|| "it wrote no output file".into());
            Error::new(
                format!("{} failed: {cause}\n{}", program.label, completed.stderr_text())
                    .trim_end(),
            )
        })
    }

    /// An interactive problem's answer: what the interactor writes after talking to `solution`.
    fn summary_of(&self, solution: &Runnable, input: &Data, cancel: &Cancel) -> Result<File> {
        let mut evaluator = self.evaluator()?.map_err(|CompileFailure(text)| Error::new(text))?;
        evaluator.settings.time_limit = Some(MAKER_LIMITS.cpu.as_secs_f64());
        evaluator.summarise(solution, &Case::new("", input.clone(), None), cancel)?.map_err(
            |judgement| {
                Error::new(format!(
                    "{} failed: {}",
                    solution.label,
                    judgement.message.unwrap_or_default()
                ))
            },
        )
    }
}
