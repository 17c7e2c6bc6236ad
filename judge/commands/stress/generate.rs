//! `judge generate`.

use super::setup::{GUESSED_LARGEST_SIZE, NO_INPUTS, problem_for, program_at};
use crate::app::{App, Status};
use crate::commands::subject::Subject;
use clap::Args;
use judge::Settings;
use judge::internal::engine::Session;
use judge::internal::error::{Error, Result};
use judge::internal::model::GeneratorCall;
use judge::internal::report::stress as text;
use judge::internal::stress::{Description, Generator, Start, StressError, StressPrograms};
use std::path::PathBuf;

const DRAFT_HEADING: &str = "# A guess from the samples. Correct it against the statement.\n";

#[derive(Args)]
pub struct Arguments {
    /// The solution whose description or samples are meant, where a folder has several
    solution: Option<PathBuf>,
    /// A problem, a folder of cases or a bundled problem's name [default: this folder]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// A description of the input [default: input.spec]
    #[arg(long, value_name = "FILE_OR_TEXT", allow_hyphen_values = true)]
    spec: Option<String>,
    /// Prints an input when called with SEED SIZE [default: the problem's, gen.*, or the description]
    #[arg(short, long, value_name = "FILE", conflicts_with = "spec")]
    generator: Option<PathBuf>,
    /// The same seed and size always give the same input
    #[arg(long, default_value = "1")]
    seed: u64,
    /// How large the counts are, as far as their ranges allow
    #[arg(long, default_value = "10", value_parser = clap::value_parser!(u64).range(1..))]
    size: u64,
    /// Print a description that is guessed from the samples, in place of an input
    #[arg(long, conflicts_with_all = ["spec", "generator", "seed"])]
    draft: bool,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        if let Some(Description::Given { spec, .. }) =
            self.spec.as_deref().map(Description::given).transpose()?
        {
            app.console.write_source(&spec.generate(self.seed, self.size)?);
            return Ok(Status::Passed);
        }
        let host = app.host()?;
        let problem =
            problem_for(&Subject::naming(&self.solution, &self.problem, &None), app, host)?;
        let session = Session::untimed(host, &problem, &Settings::default(), &app.cancel)?;
        let guess = || Description::guess(&session, self.size.max(GUESSED_LARGEST_SIZE));
        if self.draft {
            let draft = guess()?
                .ok_or_else(|| Error::new("there is no sample whose format can be guessed"))?;
            app.console
                .write_source([DRAFT_HEADING, draft.load(&session)?.text()].concat().as_bytes());
            return Ok(Status::Passed);
        }

        let (generator, description) =
            StressPrograms::find_inputs(host, &problem, self.solution.as_deref());
        let generator = match (
            self.generator.as_ref().map(|path| program_at(host, path)).or(generator),
            description,
        ) {
            (Some(program), _) => {
                let arguments = [GeneratorCall::SEED, GeneratorCall::SIZE].map(String::from);
                Generator::build(&session, &program, &arguments).map_err(StressError::into_error)?
            }
            (None, Some(description)) => Generator::Description(description.load(&session)?),
            (None, None) => {
                let draft = guess()?.ok_or_else(|| Error::new(NO_INPUTS))?.load(&session)?;
                app.console.remark(text::guess(&draft));
                Generator::Description(draft)
            }
        };
        let generated = generator.generate(self.seed, self.size, Start::Ordinary, &app.cancel);
        app.console.write_source(&generated.map_err(StressError::into_error)?.output);
        Ok(Status::Passed)
    }
}
