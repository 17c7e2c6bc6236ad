//! Generates cases on demand. They are cached under the SHA-256 of their contents.

use super::Session;
use crate::build::{CompileFailure, Runnable};
use crate::cache::{Entry, Key, sha256};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::evaluate::{BatchRun, CaseFile, fault};
use crate::exec::Blob;
use crate::model::{Case, Data, Generated, Limits, Settings};

const CASES: &str = "case";
const FILE_NAME: &str = "data";
const GENERATOR_LIMITS: Limits = Limits::new(60, 4096, 1024);

/// A case whose data is all in files, which stay for as long as this lives.
pub struct ReadyCase {
    pub case: Case,
    entries: Vec<Entry>,
}

impl ReadyCase {
    /// Whether generated data has since gone from the cache, or was changed there.
    pub fn is_damaged(&self) -> bool {
        self.entries.iter().any(Entry::is_damaged)
    }

    /// Call this before blaming a solution for failing on it.
    pub fn require_intact(&self) -> Result<()> {
        if self.is_damaged() {
            return Err(Error::machine("a generated case was changed or removed while in use"));
        }
        Ok(())
    }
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
        Ok(ReadyCase { case: Case { input, answer, ..case.clone() }, entries })
    }

    /// Makes an input or, given its `input`, an answer.
    fn generate(
        &self,
        generated: &Generated,
        input: Option<&Data>,
        trust: Trust,
        cancel: &Cancel,
    ) -> Result<Entry> {
        let pinned = generated.sha256.as_ref();
        if trust == Trust::Hashes
            && let Some(entry) = pinned.and_then(|digest| self.host.cache.get(CASES, digest))
        {
            return Ok(entry);
        }
        let program = self.helper(&generated.program)?;
        let batch = self.generating_run(&program, generated, input)?;
        let mut recipe = batch.digest()?;
        let (entry, digest) = match (&self.settings.interactor, input) {
            (Some(interactor), Some(input)) => {
                recipe.add(&self.helper(interactor)?.identity);
                recipe.add_value(&(self.settings.passes, self.settings.protocol));
                recipe.add_value(&self.settings.usual_options().jury_arguments);
                self.cached(&recipe, || self.summary_of(&program, input, cancel))?
            }
            _ => self.cached(&recipe, || self.output_of(&batch, &program, cancel))?,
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

    /// The data that `recipe` stands for, with its hash.
    fn cached(&self, recipe: &Key, make: impl FnOnce() -> Result<Blob>) -> Result<(Entry, String)> {
        let cache = &self.host.cache;
        if let Some(digest) = cache.note::<String>(recipe)
            && let Some(entry) = cache.get(CASES, &digest)
        {
            return Ok((entry, digest));
        }
        let data = make()?;
        let digest = sha256(data.reader()).doing("read generated data")?;
        let entry = cache.store_file(CASES, &digest, FILE_NAME, data.reader())?;
        cache.write_note(recipe, &digest);
        Ok((entry, digest))
    }

    /// A solution keeps to the problem's named files; a generator prints, or has a file of its own.
    fn generating_run<'p>(
        &self,
        program: &'p Runnable,
        generated: &Generated,
        input: Option<&Data>,
    ) -> Result<BatchRun<'p>> {
        let batch = BatchRun::new(program, &generated.arguments, GENERATOR_LIMITS);
        if let Some(input) = input {
            let input = CaseFile::open(input, self.settings.cleans_cases())?;
            return Ok(batch.as_solution(input.blob()?, &self.settings));
        }
        let naming = Settings { output_file: generated.file.clone(), ..Settings::default() };
        naming.validate().map_err(Error::new)?;
        Ok(batch.output_file(generated.file.as_deref()))
    }

    fn output_of(&self, batch: &BatchRun, program: &Runnable, cancel: &Cancel) -> Result<Blob> {
        let (completed, output) = batch.run(self.host, cancel)?;
        let cause = match (fault(&completed, program), output) {
            (None, Some(output)) => return Ok(output),
            (None, None) => "it wrote no output file".into(),
            (Some(fault), _) => fault.message.unwrap_or_default(),
        };
        let message = format!("{} failed: {cause}\n{}", program.label, completed.stderr_text());
        Err(Error::new(message.trim_end()))
    }

    /// An interactive problem's answer: what the interactor writes after talking to `solution`.
    fn summary_of(&self, solution: &Runnable, input: &Data, cancel: &Cancel) -> Result<Blob> {
        let mut evaluator = self.evaluator()?.map_err(|CompileFailure(text)| Error::new(text))?;
        evaluator.settings.time_limit = Some(GENERATOR_LIMITS.cpu.as_secs_f64());
        let summary = evaluator.summarise(solution, &Case::new("", input.clone(), None), cancel)?;
        summary.map_err(|judgement| {
            let cause = judgement.message.unwrap_or_default();
            Error::new(format!("{} failed: {cause}", solution.label))
        })
    }
}
