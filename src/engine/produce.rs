//! Generates cases on demand. They are cached under the SHA-256 of their contents.

use super::Session;
use crate::build::{CompileFailure, Runnable};
use crate::cache::{Entry, Key, sha256};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::evaluate::{BatchRun, CaseFile, fault};
use crate::exec::{Blob, Completed, MAX_STDERR_BYTES};
use crate::model::{Case, Convention, Data, Generated, Limits, Settings};

const CASES: &str = "case";
const FILE_NAME: &str = "data";
const BAPCTOOLS_INPUT: &str = "testcase.in";
const BAPCTOOLS_ANSWER: &str = "testcase.ans";
const GENERATOR_LIMITS: Limits = Limits::new(60, 4096, 1024);

/// A case whose data is all in files, which stay for as long as this lives.
pub struct ReadyCase {
    pub case: Case,
    entries: Vec<Entry>,
}

impl ReadyCase {
    fn hold(&mut self, stored: Stored) -> Data {
        let path = stored.entry.path().join(FILE_NAME);
        self.entries.push(stored.entry);
        Data::File(path)
    }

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

/// Generated data in the cache, and its hash.
struct Stored {
    entry: Entry,
    digest: String,
}

/// What one run makes. Only a generator of some conventions gives an answer with its input.
struct Products<T> {
    data: T,
    answer: Option<T>,
}

impl Session<'_> {
    pub fn produce(&self, case: &Case, trust: Trust, cancel: &Cancel) -> Result<ReadyCase> {
        self.make_ready(case, trust, cancel).map_err(|error| error.about(&case.name))
    }

    fn make_ready(&self, case: &Case, trust: Trust, cancel: &Cancel) -> Result<ReadyCase> {
        let mut ready = ReadyCase { case: case.clone(), entries: Vec::new() };
        let mut answer = None;
        if let Data::Generated(generated) = &case.input {
            let products = self.generate(generated, None, trust, cancel)?;
            ready.case.input = ready.hold(products.data);
            answer = products.answer;
        }
        match &case.answer {
            Some(Data::File(_) | Data::Bytes(_)) => answer = None,
            Some(Data::Generated(generated)) if answer.is_none() => {
                answer = match generated.convention {
                    Convention::Plain => {
                        Some(self.generate(generated, Some(&ready.case.input), trust, cancel)?.data)
                    }
                    _ => self.generate(generated, None, trust, cancel)?.answer,
                };
            }
            _ => {}
        }
        if let Some(answer) = answer {
            ready.case.answer = Some(ready.hold(answer));
        }
        Ok(ready)
    }

    /// Makes an input or, given its `input`, an answer.
    fn generate(
        &self,
        generated: &Generated,
        input: Option<&Data>,
        trust: Trust,
        cancel: &Cancel,
    ) -> Result<Products<Stored>> {
        let pinned = generated.sha256.as_ref();
        if trust == Trust::Hashes
            && let Some(data) = pinned.and_then(|digest| self.stored(digest.clone()))
        {
            return Ok(Products { data, answer: None });
        }
        let products = if generated.program.is_description() {
            Products { data: self.store(self.described_input(generated)?)?, answer: None }
        } else {
            self.run_or_recall(generated, input, cancel)?
        };
        let digest = &products.data.digest;
        match pinned {
            Some(pinned) if pinned != digest => Err(Error::new(format!(
                "the {} has changed: {} now makes data with the SHA-256 hash {digest}, not the pinned {pinned}",
                if input.is_some() { "answer" } else { "input" },
                self.label(&generated.program),
            ))),
            _ => Ok(products),
        }
    }

    /// It is made each time, which costs about as much as reading it.
    fn described_input(&self, generated: &Generated) -> Result<Blob> {
        let numbers: Option<Vec<u64>> =
            generated.arguments.iter().map(|argument| argument.parse().ok()).collect();
        let Some(&[seed, size]) = numbers.as_deref() else {
            let label = self.label(&generated.program);
            return Err(Error::new(format!(
                "{label} is a description, so it takes only a seed and a size"
            )));
        };
        Ok(self.description(&generated.program)?.generate(seed, size)?.into())
    }

    fn run_or_recall(
        &self,
        generated: &Generated,
        input: Option<&Data>,
        cancel: &Cancel,
    ) -> Result<Products<Stored>> {
        let program = self.helper(&generated.program)?;
        let batch = self.generating_run(&program, generated, &generated.arguments, input)?;
        let mut recipe = batch.digest()?;
        recipe.add_value(&generated.convention);
        match (&self.settings.interactor, input) {
            (Some(interactor), Some(input)) => {
                let Settings { passes, protocol, talks_only_once, .. } = self.settings;
                recipe.add(&self.helper(interactor)?.identity);
                recipe.add_value(&(passes, protocol, talks_only_once));
                recipe.add_value(&self.settings.usual_options().jury_arguments);
                self.cached(&recipe, || {
                    Ok(Products { data: self.summary_of(&program, input, cancel)?, answer: None })
                })
            }
            _ => self.cached(&recipe, || self.run_generator(generated, batch, &program, cancel)),
        }
    }

    fn store(&self, data: Blob) -> Result<Stored> {
        let digest = sha256(data.reader()).doing("read generated data")?;
        if let Some(stored) = self.stored(digest.clone()) {
            return Ok(stored);
        }
        let entry = self.host.cache.store_file(CASES, &digest, FILE_NAME, data.reader())?;
        Ok(Stored { entry, digest })
    }

    fn stored(&self, digest: String) -> Option<Stored> {
        Some(Stored { entry: self.host.cache.get(CASES, &digest)?, digest })
    }

    /// The data that `recipe` stands for.
    fn cached(
        &self,
        recipe: &Key,
        make: impl FnOnce() -> Result<Products<Blob>>,
    ) -> Result<Products<Stored>> {
        let cache = &self.host.cache;
        let recall = || {
            let (data, answer) = cache.note::<(String, Option<String>)>(recipe)?;
            let answer = match answer {
                Some(digest) => Some(self.stored(digest)?),
                None => None,
            };
            Some(Products { data: self.stored(data)?, answer })
        };
        if let Some(products) = recall() {
            return Ok(products);
        }
        let made = make()?;
        let data = self.store(made.data)?;
        let answer = made.answer.map(|answer| self.store(answer)).transpose()?;
        cache.write_note(recipe, &(&data.digest, answer.as_ref().map(|answer| &answer.digest)));
        Ok(Products { data, answer })
    }

    /// A solution keeps to the problem's named files; a generator prints, or has a file of its own.
    fn generating_run<'p>(
        &self,
        program: &'p Runnable,
        generated: &Generated,
        arguments: &[String],
        input: Option<&Data>,
    ) -> Result<BatchRun<'p>> {
        let batch = BatchRun::new(program, arguments, GENERATOR_LIMITS);
        if let Some(input) = input {
            let input = CaseFile::open(input, self.settings.cleans_cases())?;
            return Ok(batch.as_solution(input.blob()?, &self.settings));
        }
        let naming = Settings { output_file: generated.file.clone(), ..Settings::default() };
        naming.validate().map_err(Error::new)?;
        Ok(match &generated.convention {
            Convention::Bapctools { .. } => batch.collecting(&[BAPCTOOLS_INPUT, BAPCTOOLS_ANSWER]),
            Convention::Dmoj { stdin: Some(path) } => batch.stdin(Blob::open(path)?),
            _ => batch.output_file(generated.file.as_deref()),
        })
    }

    fn run_generator(
        &self,
        generated: &Generated,
        first_run: BatchRun,
        program: &Runnable,
        cancel: &Cancel,
    ) -> Result<Products<Blob>> {
        let (mut completed, mut output) = first_run.run(self.host, cancel)?;
        if let Convention::Bapctools { retries } = &generated.convention {
            for arguments in retries {
                if completed.succeeded() || completed.limit_exceeded.is_some() {
                    break;
                }
                let run = self.generating_run(program, generated, arguments, None)?;
                (completed, output) = run.run(self.host, cancel)?;
            }
        }
        let cause = match (fault(&completed, program), output) {
            (None, Some(output)) => return products_of(&completed, output, &generated.convention),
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

fn products_of(
    completed: &Completed,
    output: Blob,
    convention: &Convention,
) -> Result<Products<Blob>> {
    let file = |name| completed.files.file(name).cloned();
    Ok(match convention {
        Convention::Plain => Products { data: output, answer: None },
        Convention::Bapctools { .. } => Products {
            data: file(BAPCTOOLS_INPUT).unwrap_or(output),
            answer: file(BAPCTOOLS_ANSWER),
        },
        Convention::Dmoj { .. } => {
            let answer = completed.whole_stderr();
            if answer.size() >= MAX_STDERR_BYTES as u64 {
                let limit = MAX_STDERR_BYTES >> 20;
                let cause = format!("the generator's answer is past the limit of {limit} MiB");
                return Err(Error::new(cause));
            }
            Products { data: output, answer: Some(answer) }
        }
    })
}
